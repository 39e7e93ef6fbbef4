/** Dragging, pinching and the wheel, as moves of a picture. */

export interface Movable {
  /** By so many screen pixels. */
  pan(right: number, down: number): void;
  /** About a point of the frame. */
  zoomBy(factor: number, about: [number, number]): void;
}

/** A pointer that moves less than this is clicking. */
const CLICK_DISTANCE = 4;
const WHEEL_LINE = 20;

export function listenForGestures(frame: HTMLElement, picture: Movable): void {
  const pointers = new Map<number, PointerEvent>();
  const inFrame = (x: number, y: number): [number, number] => {
    const { left, top } = frame.getBoundingClientRect();
    return [x - left, y - top];
  };
  const apart = (a: MouseEvent, b: MouseEvent): number =>
    Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);

  frame.addEventListener("pointerdown", (event) => {
    if (event.isPrimary) pointers.clear();
    if (!event.button) pointers.set(event.pointerId, event);
  });
  frame.addEventListener("pointermove", (now) => {
    const before = pointers.get(now.pointerId);
    if (!before || !now.buttons) return;
    if (!frame.hasPointerCapture(now.pointerId) && apart(before, now) < CLICK_DISTANCE) return;
    frame.setPointerCapture(now.pointerId);
    pointers.set(now.pointerId, now);
    const other = [...pointers.values()].find(({ pointerId }) => pointerId !== now.pointerId);
    // In a pinch, what is under the other finger stays there.
    if (other)
      picture.zoomBy(
        apart(now, other) / (apart(before, other) || 1),
        inFrame(other.clientX, other.clientY),
      );
    else picture.pan(now.clientX - before.clientX, now.clientY - before.clientY);
  });
  for (const type of ["pointerup", "pointercancel"] as const)
    frame.addEventListener(type, (event) => pointers.delete(event.pointerId));

  // The wheel scrolls, as it does in the other panes. With Ctrl, or as a pinch, it zooms.
  const onWheel = (event: WheelEvent): void => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE;
    const notches = Math.max(-25, Math.min(25, event.deltaY));
    if (event.ctrlKey) picture.zoomBy(2 ** (-notches / 100), inFrame(event.clientX, event.clientY));
    else picture.pan(-event.deltaX * unit, -event.deltaY * unit);
  };
  frame.addEventListener("wheel", onWheel, { passive: false });
}
