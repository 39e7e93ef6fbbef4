/** The messages between the page and the worker that runs the wasm. */

import type {
  Edition,
  Json,
  Made,
  Options,
  Request,
  Response,
  Status,
  Task,
} from "#wasm/tacflow.js";

/** A program, and how to read it. */
export interface Program {
  text: string;
  options: Options;
}

/** The fast build is the full edition, made for speed and not for size. */
export type BuildName = Edition | "fast";

export interface Build {
  name: BuildName;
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
  /** Something to make, once the request can be answered. */
  task?: Task;
}

export function parse<T>(json: Json<T>): T {
  return JSON.parse(json);
}

export type Reply =
  { status?: Json<Status>; response: Json<Response>; made?: Json<Made> } | { trap: string };
