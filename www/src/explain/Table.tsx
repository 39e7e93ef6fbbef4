import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Column, Row, Table as TableView } from "#wasm/tacflow.js";
import { WrappedSet } from "../controls/sets";
import { slot } from "../controls/slots";
import { Term } from "../controls/Term";
import { unchanging } from "../controls/unchanging";
import { seek } from "../state/moves";
import { lookAtRows } from "../state/scrolling";
import { selection, tableWidth } from "../state/store";

const LINE = 18;
const ROW_PADDING = 14;
/** The width of a character, in pixels. */
const ADVANCE = 7.2;

/** The table. Only the rows in view are in the page; two empty ones stand for the rest. */
export function Table({ table }: { table: TableView }): VNode {
  const { caption, corner, columns, rows, rowCount, firstRow, currentRow } = table;
  const rowHeight = (table.lines ?? 1) * LINE + ROW_PADDING;
  const scroller = useRef<HTMLElement>(null);

  const look = (): void => {
    if (!scroller.current) return;
    const { scrollTop, clientWidth, clientHeight } = scroller.current;
    const end = Math.ceil((scrollTop + clientHeight - headHeight(scroller.current)) / rowHeight);
    if (clientWidth > 0) tableWidth.value = Math.floor(clientWidth / ADVANCE);
    lookAtRows({ start: Math.floor(scrollTop / rowHeight), end: Math.max(0, end) });
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(look);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, [rowHeight]);
  useLayoutEffect(() => {
    if (scroller.current) reveal(scroller.current);
  }, [currentRow, columns.length, rowHeight, rowCount]);
  useLayoutEffect(look, [table]);

  const hasGroups = columns.some(({ group }) => group);
  return (
    <section
      ref={scroller}
      class="table"
      aria-label="Table"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      onScroll={look}
    >
      <table
        aria-label={caption}
        aria-rowcount={rowCount + (hasGroups ? 2 : 1)}
        style={{ "--row": `${rowHeight}px`, lineHeight: `${LINE}px` }}
      >
        <thead>
          {hasGroups && <Groups columns={columns} />}
          <tr>
            <th scope="col">{corner}</th>
            {columns.map(({ title, width }) => (
              <th scope="col" style={{ "--characters": width }}>
                <Term word={title} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <Gap height={firstRow * rowHeight} />
          {rows.map((row, index) => (
            <TableRow
              key={slot(firstRow + index, rows.length)}
              row={row}
              columns={columns}
              number={firstRow + index + (hasGroups ? 3 : 2)}
              isCurrent={firstRow + index === currentRow}
            />
          ))}
          <Gap height={(rowCount - firstRow - rows.length) * rowHeight} />
        </tbody>
      </table>
    </section>
  );
}

function headHeight(scroller: HTMLElement): number {
  return scroller.querySelector("thead")?.offsetHeight ?? 0;
}

/** Scrolls as little as it takes to have the current row in view, and the newest columns. */
function reveal(scroller: HTMLElement): void {
  const row = scroller.querySelector<HTMLElement>("tr[aria-current]");
  if (!row) return;
  const lowest = row.offsetTop + row.offsetHeight - scroller.clientHeight;
  const highest = row.offsetTop - headHeight(scroller);
  scroller.scrollTo(scroller.scrollWidth, Math.min(Math.max(scroller.scrollTop, lowest), highest));
}

function Gap({ height }: { height: number }): VNode | null {
  return height > 0 ? <tr class="gap" style={{ height: `${height}px` }} /> : null;
}

function Groups({ columns }: { columns: Column[] }): VNode {
  const groups = [...new Set(columns.map(({ group }) => group))];
  return (
    <tr>
      <td />
      {groups.map((name) => {
        const span = columns.filter(({ group }) => group === name).length;
        return name ? (
          <th key={name} scope="colgroup" colSpan={span}>
            {name}
          </th>
        ) : (
          <td key={name} colSpan={span} />
        );
      })}
    </tr>
  );
}

interface RowProps {
  row: Row;
  columns: Column[];
  number: number;
  isCurrent: boolean;
}

const TableRow = unchanging(
  ({
    row: { name, link, points, selects, seeks, cells },
    columns,
    number,
    isCurrent,
  }: RowProps): VNode => {
    const select = (): void => {
      if (seeks) seek(seeks);
      else selection.value = selects ?? undefined;
    };
    return (
      <tr
        data-is={link}
        data-points={points || undefined}
        aria-rowindex={number}
        aria-current={isCurrent || undefined}
      >
        <th scope="row">
          {selects || seeks ? (
            <button type="button" class="name" onClick={select}>
              {name}
            </button>
          ) : (
            name
          )}
        </th>
        {cells.map(({ value, repeats, bar }, index) => (
          <td
            class={[
              repeats && "repeats",
              bar && "bar",
              bar?.above && "above",
              bar?.below && "below",
            ]
              .filter(Boolean)
              .join(" ")}
            data-is={bar?.link}
          >
            {bar && (bar.above || bar.below) && <span class="unseen">live </span>}
            {value &&
              (typeof value === "string" ? (
                value
              ) : (
                <WrappedSet set={value} name={`Ask why: ${columns[index]?.title}(${name})`} />
              ))}
          </td>
        ))}
      </tr>
    );
  },
);
