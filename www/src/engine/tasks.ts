/** Exports, exercises and marks. Each has a worker of its own, so it never holds up a step. */

import type { Request, Task } from "#wasm/tacflow.js";
import { compile } from "./builds";
import type { Program, Question, Reply } from "./protocol";
import AnalysisWorker from "./worker?worker&inline";

/** The text that `task` makes. Rejects with the reason if it cannot be made. */
export async function perform(program: Program, request: Request, task: Task): Promise<string> {
  const worker = new AnalysisWorker();
  const ask = (question: Omit<Question, "request">): Promise<Reply> =>
    new Promise((resolve) => {
      worker.onmessage = ({ data }: MessageEvent<Reply>) => resolve(data);
      worker.onerror = ({ message }) => resolve({ trap: message });
      worker.postMessage({ ...question, request, task } satisfies Question);
    });
  try {
    let reply = await ask({ build: await compile("full"), program });
    for (;;) {
      if ("trap" in reply) throw new Error(reply.trap);
      const { response, made = "" } = reply;
      if ("screen" in response) return made;
      if ("needs" in response) reply = await ask({ build: await compile(response.needs), program });
      else reply = await ask({ placement: [response.ask, await placeOnce(response.ask)] });
    }
  } finally {
    worker.terminate();
  }
}

async function placeOnce(dot: string): Promise<string> {
  const graphviz = new (await import("./graphviz")).Graphviz();
  return graphviz.place(dot).finally(() => graphviz.stop());
}
