/** The messages between the page and the worker that runs the wasm. */

import type { Edition, Options, Request, Response, Status } from "#wasm/tacflow.js";

/** A program, and how to read it. */
export interface Program {
  text: string;
  options: Options;
}

export interface Build {
  edition: Edition;
  module: WebAssembly.Module;
}

export interface Question {
  /** Sent with a worker's first question only. */
  build?: Build;
  /** Sent only when it differs from the last one that this worker saw. */
  program?: Program;
  /** A question that the wasm had for Graphviz, and the answer. */
  placement?: [string, string];
  request: Request;
}

export type Reply = { status?: Status; response: Response } | { trap: string };
