/**
 * A key for the item at `index`, among items whose indices cover a run of `span`. An item that comes
 * into view takes over the elements of one that has left, most of which then need no change.
 */
export function slot(index: number, span: number): number {
  return index % 2 ** Math.ceil(Math.log2(Math.max(4, span)));
}
