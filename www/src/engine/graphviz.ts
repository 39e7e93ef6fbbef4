/** Graphviz, which is large, and so is loaded only when it is first needed. */

import GraphvizWorker from "./graphviz-worker?worker&inline";

const GIVE_UP_MS = 8_000;

export class Graphviz {
  private worker?: Worker;

  /** The positions of a graph, or nothing if finding them takes too long. */
  place(dot: string): Promise<string> {
    this.worker ??= new GraphvizWorker();
    const { worker } = this;
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.stop();
        resolve("");
      }, GIVE_UP_MS);
      worker.onmessage = ({ data }: MessageEvent<string>) => {
        clearTimeout(timer);
        resolve(data);
      };
      worker.postMessage(dot);
    });
  }

  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }
}
