import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { GraphView } from "#wasm/tacflow.js";
import { listed } from "../state/store";
import { Block, metricVariables, selectBlock } from "./Block";

const PAGE = 25;

function turnTo(block: number): void {
  const start = block - (block % PAGE);
  if (listed.peek()?.start !== start) listed.value = { start, end: start + PAGE };
}

/** The graph in words: each block, and then where it leads. */
export function BlockList({ graph }: { graph: GraphView }): VNode {
  const { blocks, blockCount, current, metrics } = graph;
  const list = useRef<HTMLOListElement>(null);
  const start = listed.value?.start ?? 0;

  useLayoutEffect(
    () => () => {
      listed.value = undefined;
    },
    [],
  );
  useLayoutEffect(() => turnTo(current ?? (start < blockCount ? start : 0)), [current, blockCount]);
  useLayoutEffect(() => {
    list.current?.querySelector(".block[data-tone=current]")?.scrollIntoView({ block: "nearest" });
  }, [current, blocks[0]?.id]);

  return (
    <div class="block-list">
      <ol ref={list} aria-label="Blocks" style={metricVariables(metrics)}>
        {blocks.map((block) => (
          <li key={block.id}>
            <Block block={block} inList />
            {block.ways.map(({ text, links, to }) => (
              <button
                key={links}
                type="button"
                class="link"
                data-points={links}
                onClick={() => selectBlock(to)}
              >
                {block.name} {text}
              </button>
            ))}
          </li>
        ))}
      </ol>
      {blockCount > PAGE && (
        <div class="toolbar">
          <button type="button" disabled={start === 0} onClick={() => turnTo(start - PAGE)}>
            Earlier blocks
          </button>
          <button
            type="button"
            disabled={start + PAGE >= blockCount}
            onClick={() => turnTo(start + PAGE)}
          >
            Later blocks
          </button>
        </div>
      )}
    </div>
  );
}
