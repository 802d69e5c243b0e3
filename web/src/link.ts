// Links. The state is in the fragment, which a browser sends to no server.
//
// `#v=1&state=…` holds JSON, deflated and in base64url. It has what was typed and no results, so every
// answer that a link shows is computed by its reader. `#puzzle=…&alg=…` is a form to write by hand.

import type { Pose } from "./player/player";
import { PUZZLES } from "./try/examples";
import { MODES, newEntry, newWork, type Work } from "./work";

/** The most bytes of state, which also bounds what a small link can unpack to. */
const MAX_BYTES = 1 << 20;
const MAX_ENTRIES = 5000;
const TOO_LARGE = `a link holds at most ${MAX_BYTES >> 20} MB and ${MAX_ENTRIES} entries`;

export function isLink(fragment: string): boolean {
  const fields = new URLSearchParams(fragment.slice(1));
  return ["state", "puzzle", "alg"].some((name) => fields.has(name));
}

/** The document of Check may be private, so it goes only into a link that is made there. */
export async function linkTo(work: Work, pose: Pose): Promise<string> {
  const { mode, draft, endsSolved, definition, document, documentPuzzle } = work;
  const entries = work.entries.map(({ text, seed, files, status }) => ({
    text,
    seed,
    files,
    stopped: status === "stopped" || status === "skipped" || undefined,
  }));
  const checked = mode === "check" ? { document, documentPuzzle } : {};
  const json = new Blob([
    JSON.stringify({ mode, entries, draft, endsSolved, pose, definition, ...checked }),
  ]);
  if (json.size > MAX_BYTES || entries.length > MAX_ENTRIES) throw new Error(TOO_LARGE);
  const deflated = new Response(json.stream().pipeThrough(new CompressionStream("deflate")));
  const bytes = new Uint8Array(await deflated.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const state = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(`#v=1&state=${state}`, location.href).href;
}

/** Anyone can write a link, so each field is taken only if it has the right type. */
export async function workOfLink(fragment: string): Promise<Work> {
  // A plus sign is a part of moves such as `R++`, and no space.
  const fields = new URLSearchParams(fragment.slice(1).replaceAll("+", "%2B"));
  const work = { ...newWork(), origin: fragment };
  const packed = fields.get("state");
  if (packed === null) {
    if (fragment.length > MAX_BYTES) throw new Error(TOO_LARGE);
    const typed = fields.get("puzzle");
    const named = Object.entries(PUZZLES).find(
      ([, name]) => name.toLowerCase() === typed?.toLowerCase(),
    );
    const puzzle = named?.[0] ?? typed;
    const entries = puzzle ? [newEntry({ text: `use ${puzzle}`, seed: 0 })] : [];
    return { ...work, mode: "watch", entries, draft: fields.get("alg") ?? "" };
  }
  if (fields.get("v") !== "1") throw new Error("it was made by a later version of twyst");
  const state = record(await unpack(packed));
  const entries = Array.isArray(state.entries) ? state.entries.map(record) : [];
  if (entries.length > MAX_ENTRIES) throw new Error(TOO_LARGE);
  return {
    ...work,
    mode: MODES.find((mode) => mode === state.mode) ?? "try",
    entries: entries.map((entry) => {
      const files = Object.entries(record(entry.files)).map(([name, file]) => [name, text(file)]);
      const seed = typeof entry.seed === "number" ? entry.seed >>> 0 : 0;
      const program = { text: text(entry.text), seed, files: Object.fromEntries(files) };
      return newEntry(program, entry.stopped ? "stopped" : "waiting");
    }),
    draft: text(state.draft),
    endsSolved: state.endsSolved === true,
    pose: poseOf(record(state.pose)),
    definition: typeof state.definition === "string" ? state.definition : null,
    document: text(state.document),
    documentPuzzle: text(state.documentPuzzle),
  };
}

const text = (value: unknown) => (typeof value === "string" ? value : "");
const record = (value: unknown) =>
  (value instanceof Object ? value : {}) as Record<string, unknown>;

function poseOf({ time, view, camera }: Record<string, unknown>): Pose | undefined {
  const isTriple = (value: unknown): value is unknown[] =>
    Array.isArray(value) && value.length === 3;
  const isUnit = (column: unknown) =>
    isTriple(column) &&
    column.every((along) => typeof along === "number" && Math.abs(along) < 1.01);
  const isSound =
    typeof time === "number" &&
    (view === 0 || view === 1) &&
    isTriple(camera) &&
    camera.every(isUnit);
  return isSound ? ({ time, view, camera } as unknown as Pose) : undefined;
}

async function unpack(packed: string): Promise<unknown> {
  let size = 0;
  const counted = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_BYTES) output.error();
      else output.enqueue(chunk);
    },
  });
  try {
    const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    // A decompressor inflates each piece whole, so the pieces are small.
    const pieces = (binary.match(/.{1,1024}/gs) ?? []).values();
    const deflated = new ReadableStream<BufferSource>({
      pull(output) {
        const { done, value } = pieces.next();
        if (done) output.close();
        else output.enqueue(Uint8Array.from(value, (character) => character.charCodeAt(0)));
      },
    });
    const json = deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(counted);
    return await new Response(json).json();
  } catch {
    throw new Error(
      size > MAX_BYTES ? TOO_LARGE : "it is damaged, or was cut short when it was copied",
    );
  }
}
