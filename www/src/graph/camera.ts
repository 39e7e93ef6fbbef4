/** Panning and zooming over a picture that may be far larger than its frame. */

import type { Rect } from "#wasm/tacflow.js";

import { listenForGestures } from "./gestures";

const PADDING = 20;
const SCALES: [number, number] = [0.15, 3];
/** A picture is fitted whole if it stays this large. Otherwise its top is shown. */
const LEAST_READABLE = 0.66;
/** The same for the back of a lecture hall, and the scale to aim for there. */
const LEAST_PROJECTED = 1.35;
const PROJECTED = 1.7;
/** The picture can be dragged so far past its edge. */
const SLACK = 3 * PADDING;

export class Camera {
  /** The largest scale that fitting may choose. */
  private fullSize = 1;
  private bounds: Rect = { x: 0, y: 0, width: 0, height: 0 };
  /** The frame's size. Asking the browser at every move would make it lay the page out. */
  private size = { width: 0, height: 0 };
  /** Where the picture's origin is in the frame, and its scale. */
  private at = { x: 0, y: 0, k: 1 };

  constructor(
    private readonly frame: HTMLElement,
    private readonly canvas: HTMLElement,
    private readonly onMove: (visible: Rect) => void,
  ) {
    this.measure();
    listenForGestures(frame, this);
  }

  /** Takes note of the frame's size. */
  measure(): void {
    this.size = { width: this.frame.clientWidth, height: this.frame.clientHeight };
  }

  /** Says what is in view, once any further moves that are under way have been made too. */
  report(): void {
    queueMicrotask(() => this.frame.isConnected && this.onMove(this.visible()));
  }

  /** Tells the camera what there is to see, and keeps it on some of that. */
  cover(bounds: Rect): void {
    this.bounds = bounds;
    this.pan(0, 0);
  }

  /** Shows the whole picture, or as much of it as can be. */
  fit(): void {
    this.frameAt(Math.max(SCALES[0], this.scaleFor(this.bounds)), this.bounds);
  }

  /** Shows the whole picture if that leaves it readable, and otherwise `start` at the top. */
  open(start: Rect, isProjected: boolean, isOutline: boolean, tallest: number): void {
    this.fullSize = isProjected ? PROJECTED : 1;
    const whole = this.scaleFor(this.bounds);
    const across = this.scaleFor({ ...this.bounds, height: 0 });
    const least = isProjected && !isOutline ? LEAST_PROJECTED : LEAST_READABLE;
    // Any block must fit from top to bottom, as long as that leaves it readable.
    const most = Math.max(LEAST_READABLE, this.scaleFor({ ...start, width: 0, height: tallest }));
    if (across >= least) this.frameAt(whole >= least ? whole : Math.min(most, across), this.bounds);
    else
      this.frameAt(
        Math.min(least, most, this.scaleFor({ ...start, height: 0 })),
        across >= most ? this.bounds : start,
      );
  }

  zoomBy(factor: number, [right, down] = [this.size.width / 2, this.size.height / 2]): void {
    const { x, y, k } = this.at;
    const scale = Math.max(SCALES[0], Math.min(SCALES[1], k * factor));
    this.at = {
      x: right - ((right - x) * scale) / k,
      y: down - ((down - y) * scale) / k,
      k: scale,
    };
    this.pan(0, 0);
  }

  /** Moves the picture by so many screen pixels, as far as it can go. One that fits is centred. */
  pan(right: number, down: number): void {
    const {
      bounds,
      size,
      at: { x, y, k },
    } = this;
    const limited = (offset: number, start: number, length: number, room: number): number => {
      const [least, most] = [room - k * (start + length + SLACK), -k * (start - SLACK)];
      return least > most ? (least + most) / 2 : Math.max(least, Math.min(most, offset));
    };
    this.moveTo(
      limited(x + right, bounds.x, bounds.width, size.width),
      limited(y + down, bounds.y, bounds.height, size.height),
      k,
    );
  }

  /** Pans as little as it takes to have `rect` in view. Its top left corner matters most. */
  reveal(rect: Rect): void {
    const { k } = this.at;
    const view = this.visible();
    const shift = (
      start: number,
      size: number,
      viewStart: number,
      viewSize: number,
      margin: number,
    ): number => {
      const room = Math.max(0, Math.min(margin, (viewSize - size) / 2));
      return Math.max(
        viewStart + room - start,
        Math.min(0, viewStart + viewSize - room - start - size),
      );
    };
    const right = shift(rect.x, rect.width, view.x, view.width, PADDING);
    const down = shift(rect.y, rect.height, view.y, view.height, 3 * PADDING);
    const showsAll =
      view.y <= this.bounds.y && view.y + view.height >= this.bounds.y + this.bounds.height;
    if (right || (down && !showsAll)) this.pan(right * k, down * k);
  }

  /** Pans to an element of the picture, which the browser cannot do by scrolling. */
  revealElement(element: Element): void {
    const [inner, outer] = [element.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const { x, y, k } = this.at;
    this.reveal({
      x: (inner.x - outer.x - x) / k,
      y: (inner.y - outer.y - y) / k,
      width: inner.width / k,
      height: inner.height / k,
    });
  }

  private visible(): Rect {
    const { x, y, k } = this.at;
    return {
      x: -x / k,
      y: -y / k,
      width: this.size.width / k,
      height: this.size.height / k,
    };
  }

  private scaleFor({ width, height }: Rect): number {
    return Math.max(
      SCALES[0],
      Math.min(
        this.fullSize,
        (this.size.width - PADDING) / width,
        (this.size.height - 2 * PADDING) / height,
      ),
    );
  }

  /** Centres `across` from left to right, and the picture from top to bottom if it fits. */
  private frameAt(scale: number, across: Rect): void {
    const x = this.size.width / 2 - scale * (across.x + across.width / 2);
    const y =
      Math.max(PADDING, (this.size.height - scale * this.bounds.height) / 2) -
      scale * this.bounds.y;
    this.moveTo(x, y, scale);
  }

  private moveTo(x: number, y: number, k: number): void {
    this.at = { x, y, k };
    this.canvas.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${k})`;
    this.report();
  }
}
