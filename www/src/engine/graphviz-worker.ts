/** Runs Graphviz off the main thread. It answers with nothing for a graph that it cannot place. */

import { instance } from "@viz-js/viz";

const graphviz = instance();

self.onmessage = async ({ data }: MessageEvent<string>): Promise<void> => {
  self.postMessage((await graphviz).render(data, { format: "plain" }).output ?? "");
};
