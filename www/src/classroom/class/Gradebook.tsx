/** The marks of a class. */

import type { VNode } from "preact";

import type { ClassReport } from "#wasm/tacflow.js";
import { download } from "../../state/making";
import { zipped } from "./files";

/** A larger table is for a spreadsheet. */
const MOST_CELLS = 20_000;

export function Gradebook({ report }: { report: ClassReport }): VNode {
  const { table, gradebook, mistakes, problems, feedback } = report;
  const [headings = [], ...all] = table;
  const rows = all.slice(0, Math.ceil(MOST_CELLS / headings.length));
  return (
    <>
      <div class="toolbar">
        <button type="button" class="primary" onClick={() => download("gradebook.csv", gradebook)}>
          Download the gradebook
        </button>
        <button type="button" onClick={() => download("feedback.zip", zipped(feedback))}>
          Download each student's feedback
        </button>
      </div>
      <Lines title="Problems" lines={problems} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <section class="scrolling" aria-label="Points" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {headings.map((heading) => (
                <th scope="col">{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([id, ...cells]) => (
              <tr>
                <th scope="row">{id}</th>
                {cells.map((cell) => (
                  <td data-lost={cell === "0" || undefined}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {rows.length < all.length && (
        <p>The gradebook has the other {all.length - rows.length} students.</p>
      )}
      <Lines title="Commonest mistakes" lines={mistakes} />
    </>
  );
}

function Lines({ title, lines }: { title: string; lines: string[] }): VNode | null {
  if (lines.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it */}
      <ul class="scrolling" aria-label={title} tabIndex={0}>
        {lines.map((line) => (
          <li>{line}</li>
        ))}
      </ul>
    </>
  );
}
