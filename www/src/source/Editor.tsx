import {
  cursorDocEnd,
  cursorDocStart,
  history,
  historyKeymap,
  insertNewlineKeepIndent,
  isolateHistory,
  selectAll,
  selectDocEnd,
  selectDocStart,
} from "@codemirror/commands";
import { type ChangeSpec, Compartment, EditorState, type StateEffect } from "@codemirror/state";
import {
  EditorView,
  type KeyBinding,
  keymap,
  lineNumbers,
  placeholder,
  type ViewUpdate,
} from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { createRef, type VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Edit, Problem } from "#wasm/tacflow.js";
import { keepVersion, overwrite, undoBeginning } from "../state/documents";
import { pointAt } from "../state/pointing";
import { lookAtLines } from "../state/scrolling";
import { answer, arrivals, edit, handsIn, isEmbedded, text } from "../state/store";
import { annotate, annotations } from "./decorations";

const host = createRef<HTMLDivElement>();
let view: EditorView | undefined;
/** The editor's own text, which the store's follows or leads. */
let shown = "";
/** Holds the history of edits, which starts afresh with each program. */
const undoing = new Compartment();
let isUndoing = false;

/** Makes a change that undoes on its own. */
function apply(changes: ChangeSpec): void {
  view?.dispatch({ changes, annotations: isolateHistory.of("full") });
}

/** Applies edits that the wasm offered, unless the text has changed since. */
export function applyEdits(edits: Edit[]): void {
  if (answer.value?.program.text === shown) apply(edits);
}

export function reveal({ from, to }: Problem): void {
  if (!view || to > view.state.doc.length) return;
  view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  view.focus();
}

/** Says which lines are in view, once the editor has made any scroll that it is about to. */
function look(editor: EditorView): void {
  requestAnimationFrame(() => {
    const { scrollTop, clientHeight } = editor.scrollDOM;
    const lineAt = (height: number): number =>
      editor.state.doc.lineAt(editor.lineBlockAtHeight(height).from).number;
    lookAtLines({ start: lineAt(scrollTop), end: lineAt(scrollTop + clientHeight) + 1 });
  });
}

/** Whether the user has typed, pasted or deleted over the whole text. */
function overwrites({ transactions, changes, startState: { doc } }: ViewUpdate): boolean {
  let keepsNothing = true;
  changes.iterGaps((from, _, length) => {
    keepsNothing &&= !/\S/.test(doc.sliceString(from, from + length));
  });
  const isByHand = transactions.some(
    (each) => each.isUserEvent("input") || each.isUserEvent("delete"),
  );
  return isByHand && keepsNothing;
}

function onUpdate(update: ViewUpdate): void {
  const { state } = update.view;
  if (update.docChanged) {
    // What is undone can be redone only until another program is opened.
    const wasUndoing = isUndoing;
    isUndoing = update.transactions.some((each) => each.isUserEvent("undo"));
    if (isUndoing && !wasUndoing) keepVersion();
    shown = state.doc.toString();
    if (overwrites(update)) overwrite(shown);
    else edit(shown);
  }
  if (update.geometryChanged) look(update.view);
  if (update.selectionSet && update.view.hasFocus) {
    const line = state.doc.lineAt(state.selection.main.head).number;
    const links = answer.peek()?.screen.editor.lines.find((known) => known.line === line)?.links;
    pointAt(update.docChanged ? "" : (links ?? ""));
  }
}

/** The browser moves and deletes by itself, but sees only the lines that are in view. */
const KEYS: KeyBinding[] = [
  { key: "Enter", run: insertNewlineKeepIndent },
  { key: "Mod-a", run: selectAll },
  { key: "Mod-Home", mac: "Cmd-ArrowUp", run: cursorDocStart, shift: selectDocStart },
  { key: "Mod-End", mac: "Cmd-ArrowDown", run: cursorDocEnd, shift: selectDocEnd },
  ...["Backspace", "Delete"].map((key) => ({ key, run: deleteSelection })),
];

function deleteSelection(editor: EditorView): boolean {
  const { state } = editor;
  if (state.selection.main.empty || state.readOnly) return false;
  editor.dispatch(state.replaceSelection(""), {
    userEvent: "delete.selection",
    scrollIntoView: true,
  });
  return true;
}

/** The program of a course page, or of work to be handed in, is its author's. */
const locking = new Compartment();
const lock = (): StateEffect<unknown> =>
  locking.reconfigure(EditorState.readOnly.of(isEmbedded || handsIn.value));

function create(parent: HTMLElement): EditorView {
  const leave = (editor: EditorView): boolean => {
    editor.contentDOM.blur();
    return true;
  };
  return new EditorView({
    parent,
    doc: shown,
    extensions: [
      lineNumbers(),
      annotations,
      undoing.of(history()),
      locking.of([]),
      keymap.of([
        { key: "Escape", run: leave },
        ...KEYS,
        ...historyKeymap,
        { key: "Mod-z", run: undoBeginning },
      ]),
      placeholder("Paste three-address code, C, Java or pseudocode here"),
      EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
      EditorView.domEventObservers({ scroll: (_, editor) => look(editor) }),
      EditorView.updateListener.of((update) => untracked(() => onUpdate(update))),
    ],
  });
}

/** Keeps the editor in step with the store. Returns the way to stop. */
function follow(editor: EditorView): () => void {
  let focused: number | undefined;
  let arrival = arrivals.peek();
  return effect(() => {
    if (text.value !== shown) apply({ from: 0, to: editor.state.doc.length, insert: text.value });
    if (arrival !== arrivals.value) {
      arrival = arrivals.value;
      for (const content of [[], history()])
        editor.dispatch({ effects: undoing.reconfigure(content) });
    }
    if (editor.state.readOnly !== (isEmbedded || handsIn.value))
      editor.dispatch({ effects: lock() });
    if (answer.value?.program.text !== shown) return;
    const { status, screen } = answer.value;
    const line = screen.editor.focus ?? undefined;
    const scroll =
      line && line !== focused
        ? [EditorView.scrollIntoView(editor.state.doc.line(line).from, { yMargin: 60 })]
        : [];
    editor.dispatch({
      effects: [annotate.of({ ...screen.editor, problems: status.problems }), ...scroll],
    });
    focused = line;
    look(editor);
  });
}

export function Editor(): VNode {
  useLayoutEffect(() => {
    if (!host.current) return;
    shown = text.peek();
    const editor = create(host.current);
    view = editor;
    const stop = follow(editor);
    return () => {
      stop();
      editor.destroy();
    };
  }, []);
  return <div ref={host} class="editor" />;
}
