// The interpreter's output as elements.

import { button, type Child, element } from "./dom";
import type { Fix, Highlight, Line, Output, Problem, Tag } from "./engine/protocol";
import { download } from "./files";

const tagged = (tag: Tag, text: string) => element("span", { className: `tag-${tag}` }, text);

/** A line that starts with a label wraps beside it. */
export function lines(all: Line[]): HTMLElement {
  const line = (segments: Line) => {
    const [tag, text] = segments[0] ?? [];
    const isLabelled = tag === "note" && text?.length === 8 && segments.length > 1;
    const spans = segments.map(([tag, text]) => tagged(tag, text));
    if (!isLabelled) return element("div", {}, ...spans);
    return element(
      "div",
      { className: "labelled" },
      spans[0],
      element("span", {}, ...spans.slice(1)),
    );
  };
  return element("div", { className: "lines" }, ...all.map(line));
}

export function highlighted(text: string, highlights: Highlight[]): Child[] {
  let written = 0;
  const parts = highlights.flatMap(({ range, tag }) => {
    const before = text.slice(written, range.from);
    written = range.to;
    return [before, tagged(tag, text.slice(range.from, range.to))];
  });
  return [...parts, text.slice(written)];
}

/** Messages quote code between backticks. */
function withCode(message: string): Child[] {
  return message.split("`").map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

const plainPlaces = (text: string) => text.replace(/<input>:(\d+):(\d+)$/, "line $1, column $2");

export function problem(found: Problem, applyFix?: (fix: Fix) => void): HTMLElement {
  const { kind, message, place, notes = [], hints = [], fixes = [] } = found;
  const remark = (label: string) => (text: string) =>
    element("p", {}, element("span", { className: "tag-note" }, `${label}: `), ...withCode(text));
  const excerpt =
    place &&
    kind !== "stopped" &&
    element(
      "pre",
      {},
      place.excerpt[0],
      element("mark", {}, place.excerpt[1]),
      place.excerpt[2],
      tagged("note", `  ${plainPlaces(place.name)}`),
    );
  return element(
    "div",
    { className: `problem ${kind}` },
    element("p", {}, element("b", {}, `${kind}: `), ...withCode(message)),
    excerpt,
    ...notes.map(plainPlaces).map(remark("note")),
    ...hints.map(remark("hint")),
    ...(applyFix
      ? fixes.map((fix) => button(fix.title.replaceAll("`", ""), () => applyFix(fix)))
      : []),
  );
}

/** An image runs no script and loads nothing. */
function picture(svg: string, alt: string): HTMLElement {
  const src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return element("img", { className: "picture", src, alt });
}

export function output(made: Output, applyFix: (fix: Fix) => void): HTMLElement {
  switch (made.type) {
    case "lines":
      return lines(made.lines);
    case "problem":
      return problem(made.problem, applyFix);
    case "picture":
      return picture(made.svg, "The position");
    case "file":
      return element(
        "div",
        {},
        made.text.startsWith("<svg") && picture(made.text, made.name),
        button(`Download ${made.name}`, () => download(made.name, made.text)),
      );
  }
}
