// The editor of the prompt: Enter runs an entry, and the arrow keys recall earlier ones.

import { insertNewlineAndIndent } from "@codemirror/commands";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { completion, newEditor, setText, textOf } from "../editor";
import type { Completions } from "../engine/protocol";

interface Handlers {
  submit(): void;
  edited(): void;
  /** The user has moved the cursor to this offset. */
  pointed(offset: number): void;
  complete(text: string): Promise<Completions>;
  history(): string[];
}

/** Whether a bracket is still open. This must be known at once, so the interpreter is not asked. */
function isUnfinished(text: string): boolean {
  const code = text.replace(/"""[\s\S]*?"""|"(\\.|[^"\\\n])*"|\/\/.*|#.*/g, "");
  const count = (brackets: RegExp) => code.match(brackets)?.length ?? 0;
  return !code.startsWith(":") && count(/[([{]/g) > count(/[)\]}]/g);
}

export function newInput(draft: string, handlers: Handlers): EditorView {
  // How far back in the history the text is from, and what had been typed before going there.
  let [steps, typed, isRecalling] = [0, "", false];
  const recall = (direction: 1 | -1) => (view: EditorView) => {
    const { doc, selection } = view.state;
    const history = handlers.history();
    const isAtEdge = doc.lineAt(selection.main.head).number === (direction > 0 ? 1 : doc.lines);
    if (!isAtEdge || steps + direction < 0 || steps + direction > history.length) return false;
    if (steps === 0) typed = textOf(view);
    [steps, isRecalling] = [steps + direction, true];
    setText(view, steps === 0 ? typed : (history.at(-steps) ?? ""));
    isRecalling = false;
    return true;
  };
  const submit = () => {
    handlers.submit();
    return true;
  };
  const edited = () => {
    if (!isRecalling) steps = 0;
    handlers.edited();
  };
  return newEditor(
    "Entry",
    draft,
    edited,
    completion((text, at) => handlers.complete(text.slice(0, at))),
    placeholder("Type moves here"),
    keymap.of([
      {
        key: "Enter",
        run: (view) => (isUnfinished(textOf(view)) ? insertNewlineAndIndent(view) : submit()),
        shift: insertNewlineAndIndent,
      },
      { key: "Mod-Enter", run: submit },
      { key: "ArrowUp", run: recall(1) },
      { key: "ArrowDown", run: recall(-1) },
    ]),
    EditorView.contentAttributes.of({ enterkeyhint: "go" }),
    EditorView.updateListener.of(({ transactions, state }) => {
      if (transactions.some((change) => change.isUserEvent("select")))
        handlers.pointed(state.selection.main.head);
    }),
  );
}
