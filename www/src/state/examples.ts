/** The programs in the Examples menu. Their texts are the files in `www/examples/`. */

export interface Example {
  name: string;
  teaches: string;
  text: string;
}

const files = import.meta.glob<string>("../../examples/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

function example(file: string, name: string, teaches: string): Example {
  const text = files[`../../examples/${file}`];
  if (text === undefined) throw new Error(`there is no example ${file}`);
  return { name, teaches, text };
}

export const FIRST_EXAMPLE: Example = example(
  "largest.tac",
  "A loop",
  "What the top of a loop needs reaches its bottom only in a second pass.",
);

export const EXAMPLES: Example[] = [
  FIRST_EXAMPLE,
  example(
    "straight.tac",
    "Straight-line code",
    "One block: step by statement to see liveness walk backward.",
  ),
  example(
    "branch.tac",
    "A branch",
    "A variable that only one arm reads is live before the branch.",
  ),
  example("nested.tac", "Nested loops", "Each level of nesting can cost one more pass."),
  example(
    "never-live.tac",
    "A variable never live",
    "spare and last are written but never read, so no set holds them.",
  ),
  example(
    "unreachable.tac",
    "An unreachable block",
    "It gets sets like any other, but wind is not live on entry.",
  ),
  example(
    "two-edges.tac",
    "Two edges between two blocks",
    "A jump to the next statement and the fall-through both count.",
  ),
  example(
    "array-store.tac",
    "An array store",
    "squares[i] = t reads all three names and writes none.",
  ),
  example(
    "numbered.tac",
    "Numbered lines",
    "A line number starts a block only if something jumps to it.",
  ),
  example(
    "two-ways-in.tac",
    "A cycle with two ways in",
    "Liveness needs no special case for a cycle that is not a natural loop.",
  ),
  example(
    "picture.tac",
    "A graph from a picture",
    "Type in a drawn graph, giving each block's arrows as B2 -> B3, B4.",
  ),
  example(
    "functions.tac",
    "Two functions",
    "Each function has its own graph, and its parameters are written on entry.",
  ),
  example(
    "triangle.bril",
    "Bril",
    "The IR of Cornell's compiler course is recognised, as text or JSON.",
  ),
];
