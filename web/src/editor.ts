// What the editors share. The interpreter knows the language, so colours and completions come from it.

import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  completionStatus,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import type { Completions, Fix, Highlight, Problem, Range } from "./engine/protocol";
import * as output from "./output";

/** Marks that are set as a whole, and move with the text until they are set again. */
function layer() {
  const set = StateEffect.define<DecorationSet>();
  const field = StateField.define({
    create: () => Decoration.none,
    update: (marks, { changes, effects }) =>
      effects.find((effect) => effect.is(set))?.value ?? marks.map(changes),
    provide: (field) => EditorView.decorations.from(field),
  });
  const mark = (view: EditorView, marks: { range: Range; name: string }[]) => {
    const fitting = marks.filter(
      ({ range }) => range.from < range.to && range.to <= view.state.doc.length,
    );
    const ranges = fitting.map(({ range, name }) =>
      Decoration.mark({ class: name }).range(range.from, range.to),
    );
    view.dispatch({ effects: set.of(Decoration.set(ranges, true)) });
  };
  return { field, mark };
}

const [colours, currentMove] = [layer(), layer()];

export function newEditor(
  label: string,
  text: string,
  onEdit: () => void,
  ...more: Extension[]
): EditorView {
  return new EditorView({
    doc: text,
    extensions: [
      more,
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      colours.field,
      currentMove.field,
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
    ],
  });
}

export const textOf = (view: EditorView): string => view.state.doc.toString();

/** Replaces the whole text, and puts the cursor at its end or at its start. */
export function setText(view: EditorView, text: string, cursor: "start" | "end" = "end"): void {
  const insert = view.state.toText(text);
  const selection = { anchor: cursor === "end" ? insert.length : 0 };
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert },
    selection,
    scrollIntoView: true,
  });
}

export function applyFix(view: EditorView, { range, text }: Fix): void {
  view.dispatch({ changes: { ...range, insert: text } });
  view.focus();
}

export function setHighlights(view: EditorView, highlights: Highlight[]): void {
  colours.mark(
    view,
    highlights.map(({ range, tag }) => ({ range, name: `tag-${tag}` })),
  );
}

export function setCurrentMove(view: EditorView, range: Range | undefined): void {
  currentMove.mark(view, range ? [{ range, name: "current-move" }] : []);
}

export function setProblems(view: EditorView, problems: Problem[]): void {
  const diagnostics = problems.flatMap((problem): Diagnostic[] => {
    const { range, kind, message } = problem;
    const severity = kind === "warning" ? "warning" : "error";
    const renderMessage = () => output.problem({ ...problem, place: null });
    return range ? [{ ...range, severity, message, renderMessage }] : [];
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

/** Moves are short and in capitals, so the menu opens by itself only for other words. */
const WORTH_COMPLETING = /(\b[a-z_]\w+|^:\w*( \w*)?|\b(use|from) \w*)$/;

/** Tab accepts a completion while the menu is open, and otherwise leaves the editor. Enter accepts only one that was chosen. */
export function completion(
  complete: (text: string, at: number) => Promise<Completions | null>,
): Extension {
  const source = async (context: CompletionContext) => {
    if (!context.explicit && !context.matchBefore(WORTH_COMPLETING)) return null;
    const found = await complete(context.state.doc.toString(), context.pos).catch(() => null);
    const options = found?.options.map(({ label, detail, summary }) => ({
      label,
      detail: detail.startsWith(label) ? detail.slice(label.length) : ` ${detail}`,
      ...(summary && { info: summary.replaceAll("`", "") }),
    }));
    return found && options ? { from: found.from, options, filter: false } : null;
  };
  const acceptFirst = (view: EditorView): boolean => {
    const status = completionStatus(view.state);
    if (status === "pending") setTimeout(() => acceptFirst(view), 30);
    else if (status === "active" && !acceptCompletion(view)) {
      moveCompletionSelection(true)(view);
      acceptCompletion(view);
    }
    return status !== null;
  };
  return [
    autocompletion({ override: [source], selectOnOpen: false, icons: false, interactionDelay: 0 }),
    Prec.highest(keymap.of([{ key: "Tab", run: acceptFirst }])),
  ];
}
