const VARIABLES = 24;
const DEEPEST = 4;

/** A program as a compiler would write it: nested ifs and loops, with a new temporary per test. */
export function workload(statements) {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const name = () => `v${below(VARIABLES)}`;
  const lines = Array.from({ length: VARIABLES }, (_, index) => `v${index} = ${index}`);
  let tests = 0;

  const body = (depth) => {
    for (let left = 1 + below(3); left > 0; left--) construct(depth + 1);
  };
  const construct = (depth) => {
    const kind = depth >= DEEPEST || lines.length >= statements ? 2 : below(4);
    if (kind >= 2) {
      for (let left = 1 + below(3); left > 0; left--)
        lines.push(`${name()} = ${name()} ${"+-*"[below(3)]} ${name()}`);
      return;
    }
    const id = tests++;
    if (kind === 0) lines.push(`loop${id}:`);
    lines.push(`t${id} = ${name()} < ${name()}`, `ifFalse t${id} goto else${id}`);
    body(depth);
    lines.push(`goto ${kind === 0 ? "loop" : "end"}${id}`, `else${id}:`);
    if (kind === 0) return;
    body(depth);
    lines.push(`end${id}:`);
  };
  while (lines.length < statements) construct(0);
  return `${lines.join("\n")}\nreturn v0\n`;
}

/** The same without constants for its variables, with which most of it would fold away at once. */
export const openWorkload = (statements) => workload(statements).replace(/^v\d+ = \d+\n/gm, "");

/** The same kind of program in C, of so many lines. */
export function structuredWorkload(count) {
  const spellings = [
    [/^loop\d+:\nt\d+ = (.*)\nifFalse .*/gm, "while ($1) {"],
    [/^t\d+ = (.*)\nifFalse .*/gm, "if ($1) {"],
    [/^goto end.*\nelse.*/gm, "} else {"],
    [/^(goto loop.*\nelse|end).*/gm, "}"],
    [/^(v|return).*/gm, "$&;"],
  ];
  const respell = (text) => spellings.reduce((all, [from, to]) => all.replace(from, to), text);
  // A statement takes fewer lines in C, so it takes more of them.
  const shrinkage = count / respell(workload(count)).split("\n").length;
  const body = respell(workload(count * shrinkage)).replace(/^v\d+ = \d+;/gm, "int $&");
  return `int main(void) {\n${body}}\n`;
}
