/** Graphviz, which is large, and so is loaded only when it is first needed. */

import GraphvizWorker from "./graphviz-worker?worker&inline";

const GIVE_UP_MS = 8_000;

export class Graphviz {
  private worker?: Worker;
  private latest?: { dot: string; positions: Promise<string>; abandon(): void };

  /** The positions of a graph, or nothing if finding them takes too long. */
  place(dot: string): Promise<string> {
    if (this.latest?.dot === dot) return this.latest.positions;
    this.latest?.abandon();
    this.worker ??= new GraphvizWorker();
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
