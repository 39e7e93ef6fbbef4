/** Panning and zooming over a picture that may be far larger than its frame. */

import { type Selection, select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Rect } from "#wasm/tacflow.js";

const PADDING = 20;
const SCALES: [number, number] = [0.15, 3];
/** A picture is fitted whole if it stays this large. Otherwise its top is shown. */
const LEAST_READABLE = 0.66;
/** The same for the back of a lecture hall, and the scale to aim for there. */
const LEAST_PROJECTED = 1.35;
const PROJECTED = 1.7;
const WHEEL_LINE = 20;

export class Camera {
  /** The largest scale that fitting may choose. */
  private fullSize = 1;
  private bounds: Rect = { x: 0, y: 0, width: 0, height: 0 };
  /** The frame's size. Asking the browser at every move would make it lay the page out. */
  private size = { width: 0, height: 0 };
  private readonly surface: Selection<HTMLElement, unknown, null, undefined>;
  private readonly behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent(SCALES)
    .clickDistance(4)
    // The wheel scrolls, as it does in the other panes. With Ctrl, or as a pinch, it zooms.
    .filter((event: MouseEvent) => (event.type === "wheel" ? event.ctrlKey : !event.button))
    .wheelDelta((event: WheelEvent) => -Math.max(-25, Math.min(25, event.deltaY)) / 100);

  constructor(
    private readonly frame: HTMLElement,
    canvas: HTMLElement,
    private readonly onMove: (visible: Rect) => void,
  ) {
    this.behaviour.on("zoom", ({ transform: { x, y, k } }: D3ZoomEvent<HTMLElement, unknown>) => {
      canvas.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${k})`;
      this.report();
    });
    this.measure();
    this.surface = select(frame).call(this.behaviour).on("dblclick.zoom", null);
    frame.addEventListener("wheel", (event) => this.onWheel(event), { passive: false });
  }

  /** Takes note of the frame's size. */
  measure(): void {
    this.size = { width: this.frame.clientWidth, height: this.frame.clientHeight };
    this.behaviour.extent([
      [0, 0],
      [this.size.width, this.size.height],
    ]);
  }

  /** Says what is in view, once any further moves that are under way have been made too. */
  report(): void {
    queueMicrotask(() => this.frame.isConnected && this.onMove(this.visible()));
  }

  /** Tells the camera what there is to see, and keeps it on some of that. */
  cover(bounds: Rect): void {
    this.bounds = bounds;
    const { x, y, width, height } = bounds;
    const slack = 3 * PADDING;
    this.behaviour.translateExtent([
      [x - slack, y - slack],
      [x + width + slack, y + height + slack],
    ]);
    this.pan(0, 0);
  }

  /** Shows the whole picture, or as much of it as can be. */
  fit(): void {
    this.frameAt(Math.max(SCALES[0], this.scaleFor(this.bounds)), this.bounds);
  }

  /** Shows the whole picture if that leaves it readable, and otherwise `start` at the top. */
  open(start: Rect, isProjected: boolean, isOutline: boolean): void {
    this.fullSize = isProjected ? PROJECTED : 1;
    const whole = this.scaleFor(this.bounds);
    const across = this.scaleFor({ ...this.bounds, height: 0 });
    const least = isProjected && !isOutline ? LEAST_PROJECTED : LEAST_READABLE;
    if (across >= least) this.frameAt(whole >= least ? whole : across, this.bounds);
    else this.frameAt(Math.min(least, this.scaleFor({ ...start, height: 0 })), start);
  }

  zoomBy(factor: number): void {
    this.behaviour.scaleBy(this.surface, factor);
  }

  /** Moves the picture by so many screen pixels. */
  pan(right: number, down: number): void {
    const { k } = zoomTransform(this.frame);
    this.behaviour.translateBy(this.surface, right / k, down / k);
  }

  /** Pans as little as it takes to have `rect` in view. Its top left corner matters most. */
  reveal(rect: Rect): void {
    const { k } = zoomTransform(this.frame);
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
    const transform = zoomTransform(this.frame);
    const [x, y] = transform.invert([inner.x - outer.x, inner.y - outer.y]);
    this.reveal({ x, y, width: inner.width / transform.k, height: inner.height / transform.k });
  }

  private visible(): Rect {
    const { x, y, k } = zoomTransform(this.frame);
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
    this.behaviour.transform(this.surface, zoomIdentity.translate(x, y).scale(scale));
  }

  private onWheel(event: WheelEvent): void {
    if (event.ctrlKey) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
    this.pan(-event.deltaX * unit, -event.deltaY * unit);
  }
}
