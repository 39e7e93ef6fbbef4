/** Where each edition of the wasm is. Only the smallest is part of the first load. */

import core from "#editions/core/tacflow_bg.wasm?url";
import full from "#editions/full/tacflow_bg.wasm?url";
import type { Edition } from "#wasm/tacflow.js";
import python from "#wasm/tacflow_bg.wasm?url";
import type { Build } from "./protocol";

const URLS: Record<Edition, string> = { core, full, python };

/** A download is given up when nothing has arrived for this long. */
export const STALLED_MS = 15_000;

const builds = new Map<Edition, Promise<Build>>();

/** Whether edition `a` can do all that `b` can. */
export function includes(a: Edition, b: Edition): boolean {
  return Object.keys(URLS).indexOf(a) >= Object.keys(URLS).indexOf(b);
}

/** Each edition is downloaded once. One that failed is tried again by the next call. */
export function compile(edition: Edition): Promise<Build> {
  const fetchBuild = async (): Promise<Build> => {
    try {
      return { edition, module: await WebAssembly.compile(await download(URLS[edition])) };
    } catch (error) {
      builds.delete(edition);
      throw error;
    }
  };
  const build = builds.get(edition) ?? fetchBuild();
  builds.set(edition, build);
  return build;
}

async function download(url: string): Promise<ArrayBuffer> {
  const stall = new AbortController();
  let timer: number | undefined;
  const wait = (): void => {
    clearTimeout(timer);
    timer = window.setTimeout(() => stall.abort(), STALLED_MS);
  };
  const watch = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      wait();
      controller.enqueue(chunk);
    },
  });
  try {
    wait();
    const response = await fetch(url, { signal: stall.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await new Response(response.body?.pipeThrough(watch)).arrayBuffer();
  } catch (error) {
    throw stall.signal.aborted ? new Error("the download has stalled") : error;
  } finally {
    clearTimeout(timer);
  }
}
