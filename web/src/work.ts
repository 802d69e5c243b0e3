// All that the user has done, and keeping it in the browser.
//
// Each tab keeps its own copy, so that two tabs do not undo each other's work, and a new tab starts
// from the copy that was saved last. Work that came from a link never replaces the user's own.

import type { Highlight, Output, Program } from "./engine/protocol";

import type { Pose } from "./player/player";

export const MODES = ["try", "watch", "define", "check"] as const;
export type Mode = (typeof MODES)[number];

export interface Entry extends Program {
  /** A `skipped` entry was never started. */
  status: "waiting" | "running" | "done" | "failed" | "stopped" | "skipped";
  /** The puzzle that it was typed on. */
  prompt: string;
  highlights: Highlight[];
  outputs: Output[];
}

export interface Work {
  version: 1;
  mode: Mode;
  entries: Entry[];
  /** What brings a new interpreter to where the entries left the last, and the files that it reads. */
  resumption: string;
  files: Record<string, string>;
  draft: string;
  endsSolved: boolean;
  /** How the player of a link stood. */
  pose?: Pose;
  /** `null` until the starter has been edited. */
  definition: string | null;
  document: string;
  documentPuzzle: string;
  /** The name of the file that is checked in place of `document`. Its bytes are kept under `key`. */
  dropped: { name: string; key: string } | null;
  /** The fragment of the link that this work came from, if any. */
  origin: string;
}

const KEY = "twyst-work-1";
/** Storage is small, so the outputs of older entries are dropped to keep within this many characters. */
const OUTPUT_ROOM = 600_000;
const DROPPED: Output = { type: "lines", lines: [[["note", "// this output was not kept"]]] };

export function newWork(): Work {
  return {
    version: 1,
    mode: "try",
    entries: [],
    resumption: "",
    files: {},
    draft: "",
    endsSolved: false,
    definition: null,
    document: "",
    documentPuzzle: "",
    dropped: null,
    origin: "",
  };
}

export function newEntry(program: Program, status: Entry["status"] = "waiting"): Entry {
  return { ...program, status, prompt: "", highlights: [], outputs: [] };
}

/** The saved work that came from the link with this fragment, or with "" the user's own. */
export function savedWork(origin: string): Work | undefined {
  for (const storage of ["sessionStorage", "localStorage"] as const) {
    try {
      const work: Work | null = JSON.parse(window[storage].getItem(KEY) ?? "null");
      if (work?.version !== 1 || work.origin !== origin) continue;
      for (const entry of work.entries) {
        if (entry.status === "running") entry.status = "stopped";
        if (entry.status === "waiting") entry.status = "skipped";
      }
      return { ...newWork(), ...work };
    } catch {
      // Storage is turned off or damaged. Saving will say so.
    }
  }
  return undefined;
}

/** Calls `listener` whenever another tab saves the user's own work. It is given a way to take that. */
export function onSavedElsewhere(listener: (take: () => void) => void): void {
  const take = () => {
    sessionStorage.setItem(KEY, localStorage.getItem(KEY) ?? "null");
    location.reload();
  };
  addEventListener("storage", (event) => event.key === KEY && listener(take));
}

/** Returns whether the browser has taken it. */
export function saveWork(work: Work): boolean {
  let room = OUTPUT_ROOM;
  const trimmed = (entry: Entry): Entry => {
    const size = room > 0 ? JSON.stringify([entry.outputs, entry.highlights]).length : Infinity;
    if (size > room)
      return { ...entry, highlights: [], outputs: entry.outputs.length ? [DROPPED] : [] };
    room -= size;
    return entry;
  };
  const json = JSON.stringify({
    ...work,
    pose: undefined,
    entries: work.entries.toReversed().map(trimmed).reverse(),
  });
  try {
    // A tab that is only reloaded must not replace what another has saved since.
    const isChanged = sessionStorage.getItem(KEY) !== json;
    sessionStorage.setItem(KEY, json);
    if (!work.origin && isChanged) localStorage.setItem(KEY, json);
    return true;
  } catch {
    return false;
  }
}
