/** Exports, exercises and marks. Each has a client of its own, so it never holds up a step. */

import type { Made, Request, Task } from "#wasm/tacflow.js";
import { Client } from "./client";
import type { Program } from "./protocol";

/** The text that `task` makes. Rejects with the reason if it cannot be made. */
export async function perform(program: Program, request: Request, task: Task): Promise<string> {
  let client: Client | undefined;
  const made = await new Promise<Made | undefined>((resolve) => {
    client = new Client(
      { answered: ({ made }) => resolve(made), failed: (cause) => resolve({ Err: cause }) },
      "full",
    );
    client.ask({ program, request, task });
  });
  client?.close();
  if (made && "Ok" in made) return made.Ok;
  throw new Error(made?.Err);
}
