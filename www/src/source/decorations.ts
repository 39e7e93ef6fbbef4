/** Draws what the wasm says about the text: colours, errors, the block of each line, reads and writes. */

import {
  type Extension,
  type Range,
  RangeSet,
  StateEffect,
  StateField,
  type Text,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { LineView, EditorView as Marked, Problem } from "#wasm/tacflow.js";

type Annotations = Marked & { problems: Problem[] };

export const annotate = StateEffect.define<Annotations>();

class BlockName extends GutterMarker {
  constructor(private readonly name: string) {
    super();
  }

  override eq(other: BlockName): boolean {
    return this.name === other.name;
  }

  override toDOM(): Node {
    return document.createTextNode(this.name);
  }
}

const LIT = Decoration.mark({ class: "lit", attributes: { "data-tone": "current" } });

interface Drawn {
  decorations: DecorationSet;
  names: RangeSet<GutterMarker>;
}

function lineDecoration({
  starts,
  links,
  tone,
  current,
  unreachable,
  effects,
}: LineView): Decoration {
  const classes = [starts && "leader", current && "in-current", unreachable && "unreachable"];
  const attributes = {
    "data-is": links,
    ...(tone && { "data-tone": tone }),
    ...(effects && { "data-effects": effects }),
  };
  return Decoration.line({ class: classes.filter(Boolean).join(" "), attributes });
}

/** An error where something is missing is drawn on the character before. */
function underline({ from, to, message }: Problem): Range<Decoration> {
  const mark = Decoration.mark({ class: "mistake", attributes: { title: message } });
  return mark.range(Math.min(from, to - 1), to);
}

function draw({ marks, lines, lit, problems }: Annotations, doc: Text): Drawn {
  const decorations: Range<Decoration>[] = marks.map(({ from, to, role, link }) =>
    Decoration.mark({ class: `role-${role}`, attributes: link ? { "data-is": link } : {} }).range(
      from,
      to,
    ),
  );
  decorations.push(
    ...problems.filter(({ severity, to }) => severity === "error" && to > 0).map(underline),
  );
  if (lit && lit.start < lit.end) decorations.push(LIT.range(lit.start, lit.end));
  const names: Range<GutterMarker>[] = [];
  for (const line of lines) {
    const { from } = doc.line(line.line);
    decorations.push(lineDecoration(line).range(from));
    if (line.starts) names.push(new BlockName(line.starts).range(from));
  }
  return { decorations: Decoration.set(decorations, true), names: RangeSet.of(names) };
}

/** Until the wasm has caught up with an edit, the old annotations move along with the text. */
const drawn = StateField.define<Drawn>({
  create: () => ({ decorations: Decoration.none, names: RangeSet.empty }),
  update({ decorations, names }, { effects, changes, newDoc }) {
    const fresh = effects.find((effect) => effect.is(annotate));
    return fresh
      ? draw(fresh.value, newDoc)
      : { decorations: decorations.map(changes), names: names.map(changes) };
  },
});

export const annotations: Extension = [
  drawn,
  EditorView.decorations.from(drawn, ({ decorations }) => decorations),
  gutter({ class: "block-names", markers: (view) => view.state.field(drawn).names }),
];
