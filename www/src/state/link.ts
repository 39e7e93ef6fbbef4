/** Share links: `#v1.` and then the work as JSON, gzipped, in URL-safe base64. */

import * as v from "valibot";
import type { Selection } from "#wasm/tacflow.js";
import { parseSettings, type Work } from "./settings";

const VERSION = 1;

/** The limit on input. In JSON, escapes can make a text several times as long. */
export const MOST_TEXT_BYTES = 8 << 20;
const MOST_JSON_BYTES = 3 * MOST_TEXT_BYTES;

/** A link that cannot be opened. Its message says why. */
export class LinkError extends Error {}

const index = v.pipe(v.number(), v.safeInteger(), v.minValue(0), v.maxValue(2 ** 32 - 1));
const PAYLOAD = v.object({
  text: v.string(),
  settings: v.unknown(),
  selection: v.optional(
    v.object({ block: index, offset: v.nullish(index), member: v.nullish(index) }),
  ),
});

/** Some work, and what its card is about if one is open. */
export type Shared = Work & { selection?: Selection };

export async function fragmentFor({ text, settings, selection }: Shared): Promise<string> {
  const json = new Blob([JSON.stringify({ text, settings, selection })]).stream();
  const bytes = await new Response(json.pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(
    Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""),
  );
  return `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function workIn(fragment: string): Promise<Shared> {
  if (fragment.startsWith("#topic="))
    throw new LinkError("This link is to a topic that this tacflow does not have.");
  const [, version, payload = ""] = /^#v(\d+)\.(.*)$/s.exec(fragment) ?? [];
  if (Number(version) > VERSION) {
    throw new LinkError("This link was made by a newer tacflow than this one.");
  }
  try {
    const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
    const json = await inflate(Uint8Array.from(binary, (character) => character.charCodeAt(0)));
    const { text, settings, selection } = v.parse(PAYLOAD, json);
    if (new Blob([text]).size > MOST_TEXT_BYTES) throw tooLarge();
    return {
      text,
      settings: parseSettings(settings),
      answers: [],
      selection: selection && {
        block: selection.block,
        offset: selection.offset ?? undefined,
        member: selection.member ?? undefined,
      },
    };
  } catch (error) {
    if (error instanceof LinkError) throw error;
    throw new LinkError("This link is damaged, perhaps cut short when it was copied.");
  }
}

/** Stops as soon as the output is too large, so a small link cannot fill the memory. */
function inflate(bytes: Uint8Array<ArrayBuffer>): Promise<unknown> {
  // Small slices, since the browser inflates each one whole before anything can count it.
  const SLICE = 4096;
  let [read, inflated] = [0, 0];
  const slices = new ReadableStream<BufferSource>({
    pull(controller) {
      if (read >= bytes.length) controller.close();
      else controller.enqueue(bytes.subarray(read, read + SLICE));
      read += SLICE;
    },
  });
  const meter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      inflated += chunk.length;
      if (inflated > MOST_JSON_BYTES) controller.error();
      else controller.enqueue(chunk);
    },
  });
  const stream = slices.pipeThrough(new DecompressionStream("gzip")).pipeThrough(meter);
  return new Response(stream).json().catch((error: unknown) => {
    throw inflated > MOST_JSON_BYTES ? tooLarge() : error;
  });
}

function tooLarge(): LinkError {
  return new LinkError("This link holds more than the limit of 8 MB.");
}
