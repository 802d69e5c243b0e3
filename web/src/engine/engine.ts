// The page's handle on a WebAssembly module in a worker. Requests are answered one at a time.

import type { Model } from "../player/model";
import type {
  CheckerCalls,
  FromWorker,
  InterpreterCalls,
  Notice,
  Problem,
  ToWorker,
} from "./protocol";

/** A worker that has not stopped this many milliseconds after it was asked to is replaced. */
const PATIENCE = 2500;

export const STOPPED: Problem = { kind: "stopped", message: "interrupted" };

/** How a request fails: by an ordinary error, or by one that has cost the worker its state. */
export class Failure extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Failure) return error.problem;
  return { kind: "error", message: error instanceof Error ? error.message : String(error) };
}

export interface Options {
  signal?: AbortSignal;
  onNotice?: (notice: Notice) => void;
}

type Name = "interpreter" | "checker";
type Calls<Module extends Name> = Module extends "checker" ? CheckerCalls : InterpreterCalls;
type Request<Call> = Call extends (request: infer Sent) => unknown ? Sent : never;
export type Reply<Call> = Call extends (request: never) => infer Received ? Received : never;

/** Each module is fetched and compiled once, however many workers run it. */
const modules = new Map<Name, Promise<WebAssembly.Module>>();

export function load(name: Name): Promise<WebAssembly.Module> {
  const compile = async () => {
    try {
      return await WebAssembly.compile(await (await fetch(`${name}.wasm`)).arrayBuffer());
    } catch (error) {
      modules.delete(name);
      const hints = ["it needs a connection the first time, and a browser of 2024 or later"];
      throw new Failure({
        kind: "error",
        message: "twyst cannot be loaded",
        notes: [String(error)],
        hints,
      });
    }
  };
  const module = modules.get(name) ?? compile();
  modules.set(name, module);
  return module;
}

export class Engine<Module extends Name = "interpreter"> {
  private readonly name: Name;
  private worker?: Worker;
  private queue: Promise<unknown> = Promise.resolve();
  private model?: Model;

  constructor(name: Module) {
    this.name = name;
  }

  /** False before the first request, and after a crash or `close`. The next request starts afresh. */
  get isRunning(): boolean {
    return this.worker !== undefined;
  }

  /** Resolves once every request so far has been answered. */
  async idle(): Promise<void> {
    await this.queue;
  }

  close(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  call<Type extends keyof Calls<Module>>(
    type: Type,
    request: Request<Calls<Module>[Type]>,
    options: Options = {},
  ): Promise<Reply<Calls<Module>[Type]>> {
    const { bytes = new Uint8Array(), ...rest } = request as { bytes?: Uint8Array };
    const reply = this.queue.then(async () => {
      const json = await this.exchange(
        { request: JSON.stringify({ type, ...rest }, wellFormed), bytes },
        options,
      );
      const { result, problem } = JSON.parse(json);
      if (problem) throw new Failure(problem);
      if (result?.scene?.sequence) this.model = result.scene.model ??= this.model;
      return result;
    });
    this.queue = reply.catch(() => {});
    return reply;
  }

  private async exchange(message: ToWorker, { signal, onNotice }: Options): Promise<string> {
    const module = this.worker ? undefined : await load(this.name);
    if (signal?.aborted) throw new Failure(STOPPED);
    this.worker ??= new Worker(`${this.name}.js`, { type: "module" });
    const [worker, permit] = [this.worker, URL.createObjectURL(new Blob())];
    const finished = new AbortController();
    let deadline: number | undefined;
    try {
      return await new Promise((resolve, reject) => {
        const giveUp = (problem: Problem) => {
          this.close();
          reject(new Failure(problem));
        };
        const stop = () => {
          URL.revokeObjectURL(permit);
          deadline = window.setTimeout(() => giveUp(STOPPED), PATIENCE);
        };
        signal?.addEventListener("abort", stop, { signal: finished.signal });
        worker.onerror = () =>
          giveUp({ kind: "error", message: "twyst's worker cannot be started" });
        worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
          if ("notice" in data) onNotice?.(JSON.parse(data.notice));
          else if ("reply" in data) resolve(data.reply);
          else giveUp(data.crash);
        };
        worker.postMessage({ ...message, module, permit } satisfies ToWorker);
      });
    } finally {
      finished.abort();
      clearTimeout(deadline);
      URL.revokeObjectURL(permit);
    }
  }
}

/** Rust's strings cannot hold half of a surrogate pair. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
