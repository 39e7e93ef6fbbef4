/** Where each build of the wasm is. Only the smallest is part of the first load. */

import core from "#editions/core/tacflow_bg.wasm?url";
import full from "#editions/full/tacflow_bg.wasm?url";
import fast from "#wasm/tacflow_bg.wasm?url";
import { download } from "./download";
import type { Build, BuildName } from "./protocol";

const URLS: Record<BuildName, string> = { core, full, fast };

/** By their addresses. In the single file, all have the same. */
const builds = new Map<string, Promise<Build>>();

/** Whether build `a` is as good as `b` for everything. */
export function includes(a: BuildName, b: BuildName): boolean {
  return Object.keys(URLS).indexOf(a) >= Object.keys(URLS).indexOf(b);
}

/** Each build is downloaded once. One that failed is tried again by the next call. */
export function compile(name: BuildName): Promise<Build> {
  const url = URLS[name];
  const fetchBuild = async (): Promise<Build> => {
    try {
      return { name, module: await WebAssembly.compile(await download(url)) };
    } catch (error) {
      builds.delete(url);
      throw error;
    }
  };
  const build = builds.get(url) ?? fetchBuild();
  builds.set(url, build);
  return build;
}
