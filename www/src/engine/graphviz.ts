/** Graphviz, which is large, and so is loaded only when it is first needed. */

import library from "../../node_modules/@viz-js/viz/dist/viz-global.js?url";
import { download } from "./download";

const GIVE_UP_MS = 8_000;

declare const Viz: typeof import("@viz-js/viz");

/** Runs in the worker, after the library. It answers with nothing for a graph that it cannot place. */
function serve(): void {
  const graphviz = Viz.instance();
  self.onmessage = async ({ data }: MessageEvent<string>): Promise<void> => {
    self.postMessage((await graphviz).render(data, { format: "plain" }).output ?? "");
  };
}

let script: Promise<string> | undefined;

/** The address of the worker's script. After a failure, the next call tries again. */
export function loadGraphviz(): Promise<string> {
  script ??= download(library).then(
    (code) => URL.createObjectURL(new Blob([code, `\n;(${serve})()`], { type: "text/javascript" })),
    (error: unknown) => {
      script = undefined;
      throw error;
    },
  );
  return script;
}

export class Graphviz {
  private worker?: Worker;
  private latest?: { dot: string; positions: Promise<string>; abandon(): void };

  constructor(private readonly script: string) {}

  /** The positions of a graph, or nothing if finding them takes too long. */
  place(dot: string): Promise<string> {
    if (this.latest?.dot === dot) return this.latest.positions;
    this.latest?.abandon();
    this.worker ??= new Worker(this.script);
    const { worker } = this;
    let resolve: (found: string) => void;
    const positions = new Promise<string>((settle) => {
      resolve = settle;
    });
    const finish = (found: string): void => {
      clearTimeout(timer);
      this.latest = undefined;
      resolve(found);
    };
    const abandon = (): void => {
      this.stop();
      finish("");
    };
    const timer = setTimeout(abandon, GIVE_UP_MS);
    this.latest = { dot, positions, abandon };
    worker.onmessage = ({ data }: MessageEvent<string>) => finish(data);
    worker.postMessage(dot);
    return positions;
  }

  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }
}
