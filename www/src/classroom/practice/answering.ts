/** Giving an answer: by typing it, by its buttons, or by clicks on the graph and the listing. */

import { useLayoutEffect } from "preact/hooks";

import type { Attempt, QuestionView } from "#wasm/tacflow.js";
import { amended } from "../../state/answers";
import { showPicked } from "../../state/pointing";
import { answers, graph } from "../../state/store";

export function amend(questions: { id: string }[], changes: Attempt): void {
  const ids = questions.map(({ id }) => id);
  if (graph.value) answers.value = amended(answers.value, graph.value, ids, changes);
}

export function write(question: QuestionView, text: string): void {
  amend([question], { text, checked: false });
}

/** Puts a member into a set or takes it out, gives a name its next register, or gives a word. */
export function choose(question: QuestionView, choice: string): void {
  const { form, given } = question;
  if (typeof form === "object") {
    const own = given.find((pair) => pair.startsWith(`${choice}=`));
    const next = (Number(/=\D*(\d+)$/.exec(own ?? "")?.[1] ?? -1) + 1) % form.colours;
    const pair = `${choice}=R${next}`;
    write(question, (own ? given.with(given.indexOf(own), pair) : [...given, pair]).join(" "));
  } else if (form === "set") {
    const others = given.filter((other) => other !== choice);
    write(question, (given.includes(choice) ? others : [...given, choice]).join(" "));
  } else write(question, choice);
}

/** The links of all that a click is on, from the inside out. In the source it picks only lines. */
function linksAt(target: Element): string[] {
  const element = target.closest(":is(.graph, .source) [data-is]");
  if (!element?.parentElement) return [];
  const own = element.getAttribute("data-is")?.split(" ") ?? [];
  const all = [...own, ...linksAt(element.parentElement)];
  return element.closest(".source") ? all.filter((link) => link.startsWith("s")) : all;
}

/** Lets clicks on the graph answer a question, and shows there what the answer has. */
export function usePicking(question: QuestionView | undefined): void {
  // At once, or for a frame a click would go to the question before.
  useLayoutEffect(() => {
    if (!question) return;
    const { choices, given } = question;
    const pick = ({ target }: MouseEvent): void => {
      const links = target instanceof Element ? linksAt(target) : [];
      const [found] = links.flatMap((link) => choices.filter(([, own]) => own === link));
      if (found) choose(question, found[0]);
    };
    showPicked(choices.flatMap(([choice, link]) => (link && given.includes(choice) ? link : [])));
    addEventListener("click", pick, { capture: true });
    return () => {
      removeEventListener("click", pick, { capture: true });
      showPicked([]);
    };
  }, [question]);
}
