// The prompt's interpreter, kept alive across crashes and reloads, and answering the editor even while it is busy.

import { Engine, type Options, type Reply } from "../engine/engine";
import type { InterpreterCalls, Program } from "../engine/protocol";
import type { Work } from "../work";

/** The editor waits this many milliseconds for a busy interpreter before it turns to a spare one. */
const WAIT = 200;
/** The time for a spare to take over the definitions, and for any question of the editor's. */
const SPARE_SET_UP = 1500;
const QUESTION = 3000;

export type Entered = Reply<InterpreterCalls["enter"]>;

export class Runner {
  private readonly engine = new Engine("interpreter");
  private readonly work: Work;
  private running?: Promise<unknown>;
  private spare?: { engine: Engine; resumption: string };

  constructor(work: Work) {
    this.work = work;
  }

  /** Whether the interpreter has yet to be given the definitions, by `resume`. */
  get isNew(): boolean {
    return !this.engine.isRunning;
  }

  /** Waits for the editor's questions, any of which may yet crash the interpreter.  */
  async reserve(): Promise<void> {
    this.running = this.engine.idle();
    await this.running;
    this.running = undefined;
  }

  resume(options: Options): Promise<Entered> {
    return this.enter(this.resumption(), options);
  }

  async enter({ text, seed, files }: Program, options: Options): Promise<Entered> {
    Object.assign(this.work.files, files);
    const reply = this.engine.call("enter", { text, seed, files }, options);
    this.running = reply.catch(() => {});
    try {
      const entered = await reply;
      this.work.resumption = entered.resumption ?? this.work.resumption;
      return entered;
    } finally {
      this.running = undefined;
    }
  }

  /** Forgets every definition. Nothing may be running. */
  reset(): void {
    [this.work.resumption, this.work.files] = ["", {}];
    this.engine.close();
  }

  async preview(text: string) {
    const engine = await this.idleEngine();
    const preview = await engine.call(
      "preview",
      { text },
      { signal: AbortSignal.timeout(QUESTION) },
    );
    // A spare may lack some names, so its errors are not to be trusted.
    return engine === this.engine ? preview : { ...preview, problem: null };
  }

  async complete(text: string) {
    return (await this.idleEngine()).call("complete", { text });
  }

  async decode(bytes: Uint8Array) {
    return (await this.idleEngine()).call("decode", { bytes });
  }

  private resumption(): Program {
    return { text: this.work.resumption, seed: 0, files: this.work.files };
  }

  private async idleEngine(): Promise<Engine> {
    if (this.running)
      await Promise.race([
        this.running,
        new Promise((done) => setTimeout(done, this.spare ? 0 : WAIT)),
      ]);
    if (!this.running && !this.isNew) {
      this.spare?.engine.close();
      this.spare = undefined;
      return this.engine;
    }
    if (this.spare?.resumption !== this.work.resumption) {
      this.spare?.engine.close();
      this.spare = { engine: new Engine("interpreter"), resumption: this.work.resumption };
      const options = { signal: AbortSignal.timeout(SPARE_SET_UP) };
      // Requests are answered in order, so this need not be waited for.
      this.spare.engine.call("enter", this.resumption(), options).catch(() => {});
    }
    return this.spare.engine;
  }
}
