/** Work that takes a while: its progress, and then its result or why there is none. */

import { useSignal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { messageOf } from "../../engine/errors";
import type { Tally } from "./work";

interface State<T> {
  tally?: Tally;
  result?: T;
  error?: string;
}

type Work<T> = (tell: (tally: Tally) => void) => Promise<T>;

/** Its state, and the way to start it. Starting again, or closing, stops what was under way. */
export function useJob<T>(): [State<T>, (work: Work<T> | undefined) => void] {
  const state = useSignal<State<T>>({});
  const latest = useRef<Work<T> | undefined>(undefined);
  const start = (work: Work<T> | undefined): void => {
    const settle = (next: State<T>): void => {
      if (latest.current === work) state.value = next;
    };
    const tell = (tally: Tally): void => {
      if (latest.current !== work) throw new Error("it was given up");
      settle({ tally });
    };
    latest.current = work;
    settle(work ? { tally: [0, 0] } : {});
    work?.(tell).then(
      (result) => settle({ result }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
  };
  useEffect(() => () => start(undefined), []);
  return [state.value, start];
}

interface ReportProps {
  state: State<unknown>;
  doing: string;
  failure: string;
}

export function JobReport({ state: { tally, error }, doing, failure }: ReportProps): VNode {
  return (
    <>
      {tally && (
        <p>
          <progress aria-label={doing} value={tally[1] ? tally[0] : undefined} max={tally[1]} />{" "}
          {tally[1] > 0 && `${tally[0]} of ${tally[1]}`}
        </p>
      )}
      {error && (
        <p class="wrong" role="alert">
          {failure}: {error.replace(/\.$/, "")}.
        </p>
      )}
    </>
  );
}
