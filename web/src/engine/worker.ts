// A worker's side of an `Engine`: it hands each request to the WebAssembly module.

import type { FromWorker, Problem, ToWorker } from "./protocol";

interface Bindings {
  default(options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  answer(request: string, bytes: Uint8Array): string;
}

const send = (message: FromWorker) => postMessage(message);

/**
 * A busy worker gets no messages, and shared memory needs headers that a static host may not send.
 * But it can read a blob at once, and that fails when the page has revoked the blob's address.
 */
function isRevoked(address: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return request.status !== 200;
  } catch {
    return true;
  }
}

export function serve(bindings: Bindings): void {
  let permit: string | undefined;
  let panic: string | undefined;
  // What `engine/platform.rs` imports.
  Object.assign(globalThis, {
    twyst: {
      notify: (notice: string) => send({ notice }),
      isStopped: () => permit !== undefined && isRevoked(permit),
      panicked: (message: string) => {
        panic = message;
      },
    },
  });
  addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
    try {
      if (data.module) await bindings.default({ module_or_path: data.module });
      permit = data.permit;
      send({ reply: bindings.answer(data.request, data.bytes) });
    } catch (error) {
      send({ crash: explain(error, panic) });
    }
  });
}

/** The error for a trap. Rust aborts without a panic only when an allocation fails. */
function explain(error: unknown, panic: string | undefined): Problem {
  const hints = ["the `twyst` command has no such limit"];
  if (/call stack|recursion|out of bounds/i.test(String(error)) && !panic) {
    return { kind: "error", message: "this is nested too deep for the browser's stack", hints };
  }
  if (!panic || /capacity overflow|allocation/.test(panic)) {
    return { kind: "error", message: "this needs more memory than the browser gives", hints };
  }
  return { kind: "error", message: "twyst has failed, which is a bug", notes: [panic] };
}
