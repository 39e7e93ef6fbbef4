/** Fetches a large file of the page's own. */

/** A download is given up when nothing has arrived for this long. */
export const STALLED_MS = 15_000;

export async function download(url: string): Promise<ArrayBuffer> {
  const stall = new AbortController();
  let timer: number | undefined;
  const wait = (): void => {
    clearTimeout(timer);
    timer = window.setTimeout(() => stall.abort(), STALLED_MS);
  };
  const watch = new TransformStream<BufferSource, BufferSource>({
    transform(chunk, controller) {
      wait();
      controller.enqueue(chunk);
    },
  });
  try {
    wait();
    const response = await fetch(url, { signal: stall.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const body = response.body?.pipeThrough(watch);
    const isPacked = import.meta.env.MODE === "single";
    const unpacked = isPacked ? body?.pipeThrough(new DecompressionStream("gzip")) : body;
    return await new Response(unpacked).arrayBuffer();
  } catch (error) {
    throw stall.signal.aborted ? new Error("the download has stalled") : error;
  } finally {
    clearTimeout(timer);
  }
}
