/** Runs the wasm off the main thread, so that no program can block typing. */

import * as core from "#editions/core/tacflow.js";
import * as full from "#editions/full/tacflow.js";
import * as fast from "#wasm/tacflow.js";
import { parse, type Question, type Reply } from "./protocol";

/** All have the types of the package, of which the core lacks `perform`. */
const LOADERS = { core, full, fast };

let session: full.Session | undefined;

function answer({ build, program, placement, request, task }: Question): Reply {
  if (build) {
    const { initSync, Session } = LOADERS[build.name];
    initSync({ module: build.module });
    session = new Session();
  }
  if (!session) throw new Error("the worker was given no wasm");
  if (placement) session.place(...placement);
  const status = program && session.edit(program.text, program.options);
  const response = session.respond(request);
  const made =
    task && "screen" in parse(response) && "perform" in session
      ? session.perform(request, task)
      : undefined;
  return { status, response, made };
}

self.onmessage = ({ data }: MessageEvent<Question>): void => {
  try {
    self.postMessage(answer(data));
  } catch (error) {
    self.postMessage({ trap: String(error) } satisfies Reply);
  }
};
