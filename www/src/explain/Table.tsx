import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Column, Row, Table as TableView } from "#wasm/tacflow.js";
import { WrappedSet } from "../controls/sets";
import { seek } from "../state/moves";
import { inView, selection } from "../state/store";

const LINE = 18;
const ROW_PADDING = 14;
/** Rows are asked for in steps of about this many pixels, so most scrolling asks for nothing. */
const WINDOW_STEP = 130;

/** The table. Only the rows in view are in the page; two empty ones stand for the rest. */
export function Table({ table }: { table: TableView }): VNode {
  const { caption, corner, columns, rows, rowCount, firstRow, currentRow } = table;
  const rowHeight = table.lines * LINE + ROW_PADDING;
  const scroller = useRef<HTMLElement>(null);

  const askForRows = (): void => {
    const top = scroller.current?.scrollTop ?? 0;
    const step = Math.ceil(WINDOW_STEP / rowHeight);
    const start = Math.max(0, Math.floor(top / rowHeight / step) - 1) * step;
    const end = start + Math.ceil(innerHeight / rowHeight) + step;
    if (start !== inView.rows.peek().start || end !== inView.rows.peek().end)
      inView.rows.value = { start, end };
  };

  // The newest columns and the current row scroll into view.
  useLayoutEffect(() => {
    const element = scroller.current;
    if (element && typeof currentRow === "number") {
      const head = element.querySelector("thead")?.offsetHeight ?? 0;
      const [highest, lowest] = [
        currentRow * rowHeight,
        head + (currentRow + 1) * rowHeight - element.clientHeight,
      ];
      element.scrollTo(element.scrollWidth, Math.min(Math.max(element.scrollTop, lowest), highest));
    }
    askForRows();
  }, [currentRow, columns.length, rowHeight, rowCount]);

  const hasGroups = columns.some(({ group }) => group);
  return (
    <section
      ref={scroller}
      class="table"
      aria-label="Table"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
      tabIndex={0}
      onScroll={askForRows}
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
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <Gap height={firstRow * rowHeight} />
          {rows.map((row, index) => (
            <TableRow
              key={firstRow + index}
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

function TableRow({
  row: { name, link, points, selects, seeks, cells },
  columns,
  number,
  isCurrent,
}: RowProps): VNode {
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
          class={[repeats && "repeats", bar && "bar", bar?.above && "above", bar?.below && "below"]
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
}
