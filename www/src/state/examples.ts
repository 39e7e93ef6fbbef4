/** The examples. Their texts are the files in `www/examples/`, and each topic lists its own. */

import type { TopicEntry } from "#wasm/tacflow.js";
import type { Trimmings } from "./settings";

export interface Example {
  file: string;
  name: string;
  teaches: string;
  text: string;
  trimmings: Trimmings;
}

const files = import.meta.glob<string>("../../examples/*", {
  query: "?raw",
  import: "default",
  eager: true,
});

function textOf(file: string): string {
  const text = files[`../../examples/${file}`];
  if (text === undefined) throw new Error(`there is no example ${file}`);
  return text;
}

/** `given` has the inputs to run it with, and `rival` is the file of a program to compare it with. */
function example(file: string, name: string, teaches: string, given = "", rival = ""): Example {
  const pairs = [...given.matchAll(/(\w+)=(\S+)/g)];
  const inputs = pairs.map(([, name = "", value = ""]): [string, string] => [name, value]);
  return {
    file,
    name,
    teaches,
    text: textOf(file),
    trimmings: { inputs, rival: rival && textOf(rival) },
  };
}

export const FIRST_EXAMPLE: Example = example(
  "largest.tac",
  "A loop",
  "The largest element of an array, with a branch inside the loop.",
  "len=4 xs=[3,9,4,7]",
);

export const EXAMPLES: Example[] = [
  FIRST_EXAMPLE,
  example(
    "straight.tac",
    "Straight-line code",
    "One block, to step through statement by statement.",
    "left=1 right=5 bottom=0 top=3",
  ),
  example(
    "branch.tac",
    "A branch",
    "A variable that only one arm reads is live before the branch.",
    "age=12 base=40 tax=5",
  ),
  example(
    "nested.tac",
    "Nested loops",
    "Each level of nesting can cost one more pass.",
    "a=7 limit=3 stride=4",
  ),
  example(
    "never-live.tac",
    "A variable never live",
    "spare and last are written but never read, so no set holds them.",
    "seed=20",
  ),
  example(
    "unreachable.tac",
    "An unreachable block",
    "It gets sets like any other, but wind is not live on entry.",
    "dist=90 time=3",
  ),
  example(
    "two-edges.tac",
    "Two edges between two blocks",
    "A jump to the next statement and the fall-through both count.",
    "high=8 low=3",
  ),
  example(
    "array-store.tac",
    "An array store",
    "squares[i] = t reads all three names and writes none.",
    "n=4",
  ),
  example(
    "numbered.tac",
    "Numbered lines",
    "A line number starts a block only if something jumps to it.",
    "n=7",
  ),
  example(
    "two-ways-in.tac",
    "A cycle with two ways in",
    "Neither of its blocks dominates the other, so it is not a natural loop.",
    "odd=0 a=1 top=9",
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
    "x=84 y=36",
  ),
  example(
    "invoice.tac",
    "An invoice",
    "Thirty statements with long names, as real programs have.",
    "budget=900 basket_size=2 prices=[30,45] amounts=[2,1]",
  ),
  example(
    "repeated.tac",
    "Work done twice",
    "Both paths compute w * h again, but only one leaves w + h as it was.",
    "w=12 h=9",
  ),
  example(
    "both-ways.tac",
    "The same sum on both sides",
    "lo + hi can move above the branch, and hi - lo cannot.",
    "lo=7 hi=3",
  ),
  example(
    "settings.tac",
    "Two ways to one value",
    "rows is 8 on both paths, but cols is not the same.",
    "wide=1",
  ),
  example(
    "numbering.tac",
    "One value, several names",
    "h + w is w + h again, but the store makes xs[h] a new value.",
    "w=2 h=1 xs=[4,5,6,7]",
  ),
  example(
    "known.tac",
    "A setting that is known",
    "Once the branch is decided, size is constant too.",
    "n=5",
  ),
  example(
    "copies.tac",
    "Copies of copies",
    "from is x throughout, but to stops being y on one path.",
    "x=8 y=3",
  ),
  example(
    "lookup.tac",
    "The same offset three times",
    "4 * i is available, but the store may change the element.",
    "i=1 top=5 a=[4:9]",
  ),
  example(
    "faint.tac",
    "A counter that nobody reads",
    "calls is live, but only to feed itself.",
    "n=3",
  ),
  example("tangled.tac", "Jumps to jumps", "Five of its jumps become two.", "x=2"),
  example(
    "hopeful.tac",
    "A branch that is never taken",
    "rate is 1 only if that branch is not taken, and the other way round.",
    "n=3",
  ),
  example(
    "while.tac",
    "A while loop",
    "w * h can leave the loop only once that is tested at its bottom.",
    "n=3 w=2 h=5",
  ),
  example(
    "invariant.tac",
    "Three invariants",
    "Two can move, but the division need not run.",
    "n=3 w=2 h=5 price=6 free=2",
  ),
  example(
    "offsets.tac",
    "Byte offsets",
    "4 * i can step by 4, and then i is not needed.",
    "xs=[0:3,4:1,8:4]",
  ),
  example(
    "partly.tac",
    "Computed twice on one path",
    "Computing a + b on the other path too lets the last line read it.",
    "early=1 a=2 b=3",
  ),
  example(
    "wasteful.tac",
    "A loop with much to spare",
    "Constants, repeats, a copy and invariants: each pass finds some.",
    "n=10 w=2 h=5",
  ),
  example(
    "reference.tac",
    "A hasty optimisation",
    "The second program has lost the test in front of its loop.",
    "n=3 total=12",
    "hasty.tac",
  ),
  example(
    "crowded.tac",
    "One register too few",
    "Four values are live in the loop, and the one that it leaves alone is spilled.",
    "n=4",
  ),
  example(
    "moves.tac",
    "Copies to coalesce",
    "Most of these copies vanish, and one pair of variables has to stay apart.",
    "m=84 n=36",
  ),
  example(
    "conflicts.txt",
    "An interference graph",
    "Edges, moves and spill costs, with no program.",
  ),
  example(
    "intervals.tac",
    "A long interval",
    "The value that is needed last gives up its register.",
    "n=5",
  ),
  example(
    "reused.tac",
    "One name, two values",
    "The two halves use the same names, and share no value.",
    "a=2 b=-5",
  ),
  example(
    "lost-copy.tac",
    "The lost copy",
    "Out of SSA: a copy at the bottom of the loop would overwrite what is printed.",
    "n=4",
  ),
  example(
    "swap.tac",
    "The swap",
    "Out of SSA: two phis exchange their values, and two copies in turn would not.",
    "a=1 b=2 n=2",
  ),
  example("four-kinds.tac", "Four kinds of edge", "Tree, forward, back and cross.", "a=1 b=0 c=0"),
  example("unset.tac", "Not always assigned", "Only one arm gives off a value.", "age=9"),
  example(
    "either-order.tac",
    "Either order",
    "Each path finds the same sum, and the meet loses it.",
    "flip=1",
  ),
  example(
    "signs.tac",
    "Signs",
    "A product is positive on each path, and not after the join.",
    "n=6 hot=0",
  ),
  example("halving.tac", "Even and odd", "Adding even numbers keeps total odd.", "n=5"),
  example("climbing.tac", "A count to 50", "Narrowing wins back the bound of k, and not of total."),
  example(
    "two-results.tac",
    "Two results",
    "Each print needs only some of the loop.",
    "mark=7,4,-1",
  ),
  example(
    "search.c",
    "A search in C",
    "A test with &&, whose second part runs only if the first holds.",
    "xs=[5,8,2] len=3 key=8",
  ),
  example(
    "formula.txt",
    "An expression alone",
    "Temporaries can be used again once they are read.",
  ),
  example(
    "primes.txt",
    "Pseudocode",
    "Loops and branches with closing words, as a course writes them.",
    "top=20",
  ),
  example(
    "grades.c",
    "A switch",
    "One block with three ways out, and a case that falls through.",
    "grade=1",
  ),
  example("labelled.txt", "WHILE", "The labels name the nodes.", "n=4"),
  example(
    "triangle.bril",
    "Bril",
    "The IR of Cornell's compiler course is recognised, as text or JSON.",
    "n=4",
  ),
  example(
    "average.py",
    "Python",
    "What a handler needs is live throughout the code that it protects.",
  ),
];

export function examplesFor({ examples }: TopicEntry): Example[] {
  return examples.flatMap((file) => EXAMPLES.find((each) => each.file === file) ?? []);
}

/** The example that shows a topic at its best. */
export function bestFor(topic: TopicEntry): Example {
  return examplesFor(topic)[0] ?? FIRST_EXAMPLE;
}
