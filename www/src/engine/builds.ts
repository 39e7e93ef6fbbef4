/** Where each edition of the wasm is. Only the smallest is part of the first load. */

import core from "#editions/core/tacflow_bg.wasm?url";
import full from "#editions/full/tacflow_bg.wasm?url";
import type { Edition } from "#wasm/tacflow.js";
import python from "#wasm/tacflow_bg.wasm?url";
import type { Build } from "./protocol";

const URLS: Record<Edition, string> = { core, full, python };

const compiled = new Map<Edition, Build>();

export async function compile(edition: Edition): Promise<Build> {
  const build = compiled.get(edition) ?? { edition, module: await fetchModule(URLS[edition]) };
  compiled.set(edition, build);
  return build;
}

async function fetchModule(url: string): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}
