// The messages between the page and the interpreter, whose side is `src/browser/` in the Rust crate.

import type { Model, Sequence } from "../player/model";

/** In UTF-16 code units. */
export interface Range {
  from: number;
  to: number;
}

export type Tag =
  "plain" | "heading" | "note" | "keyword" | "move" | "place" | "function" | "literal" | "fault";

export type Line = [Tag, string][];

export interface Highlight {
  range: Range;
  tag: Tag;
}

export interface Fix {
  range: Range;
  text: string;
  title: string;
}

export interface Problem {
  kind: "error" | "failure" | "warning" | "stopped";
  message: string;
  notes?: string[];
  hints?: string[];
  /** The line at fault, before, within and after the fault. */
  place?: { name: string; excerpt: [string, string, string] } | null;
  /** Where it is in the text of the request, if it is there. */
  range?: Range | null;
  fixes?: Fix[];
}

export type Output =
  | { type: "lines"; lines: Line[] }
  | { type: "problem"; problem: Problem }
  | { type: "picture"; svg: string }
  | { type: "file"; name: string; text: string };

export interface Progress {
  type: "progress";
  activity: string;
  found: number | null;
  secondsLeft: number | null;
  /** The memory in use. */
  bytes: number;
}

/** What comes while a request is under way. */
export type Notice = Output | Progress;

export interface Scene {
  /** A worker leaves it out while the puzzle stays the same, and `Engine` puts it back. */
  model: Model;
  sequence: Sequence;
  /** Each generator, with its inverse if that differs. */
  buttons: string[][];
  isBandaged: boolean;
  facts?: Line[] | null;
  /** For each step, where it is in the text. */
  ranges?: Range[] | null;
}

export type SceneOrRefusal = Scene | { refusal: string };

export interface Completions {
  from: number;
  options: { label: string; tag: Tag; detail: string; summary: string }[];
}

export type CutKind = "f" | "e" | "v";

export interface Cuts {
  /** The whole description. */
  range: Range;
  solid: string;
  cuts: { kind: CutKind; distance: number; range: Range }[];
  extents: Record<CutKind, [number, number]>;
}

export interface Program {
  text: string;
  seed: number;
  files?: Record<string, string>;
}

/** Each request, with its reply. */
export interface InterpreterCalls {
  enter: (request: Program) => {
    outcome: "done" | "failed" | "stopped";
    puzzle: string;
    isPlaying: boolean;
    /** An entry that brings a new interpreter to the same state. */
    resumption: string | null;
    highlights: Highlight[];
    scene: SceneOrRefusal | null;
  };
  preview: (request: { text: string }) => {
    highlights: Highlight[];
    scene?: Scene;
    facts?: Line[] | null;
    problem?: Problem | null;
  };
  complete: (request: { text: string }) => Completions;
  decode: (request: { bytes: Uint8Array }) => string;
  puzzles: (request: object) => { name: string; signature: string; source: string }[];
  examine: (request: { text: string }) => {
    problems: (Problem & { range: Range })[];
    highlights: Highlight[];
    cuts: Cuts | null;
    /** False for a puzzle in another program's format. */
    isProgram: boolean;
    puzzle?: string;
    facts?: Line[];
    scene?: SceneOrRefusal;
  };
  highlight: (request: { text: string }) => Highlight[];
  hover: (request: { at: number }) => { range: Range; lines: Line[] } | null;
  completeDefinition: (request: { text: string; at: number }) => Completions | null;
  turn: (request: { text: string }) => { scene: Scene };
}

export interface CheckerCalls {
  check: (request: { name?: string; puzzle?: string; bytes: Uint8Array }) => {
    /** A whole HTML document, in which the user's text is escaped. */
    page: string;
    maneuvers: number;
    passed: number;
    failed: number;
    errors: number;
    unread: number;
  };
}

export interface ToWorker {
  /** It comes with a worker's first request. */
  module?: WebAssembly.Module;
  request: string;
  bytes: Uint8Array;
  /** A blob's address, which the page revokes to stop the request. */
  permit?: string;
}

/** A notice or a reply is JSON. After a crash, the worker is of no more use. */
export type FromWorker = { notice: string } | { reply: string } | { crash: Problem };
