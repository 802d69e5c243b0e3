// Runs the entries that are waiting, one after another.

import type { Activity } from "../activity";
import { problemOf } from "../engine/engine";
import type { Notice, Output } from "../engine/protocol";
import { type Entry, newEntry, type Work } from "../work";
import type { Log } from "./log";
import type { Entered, Runner } from "./runner";

/** A link is stopped once its entries have made this many outputs. */
const MAX_LINK_OUTPUTS = 3000;
/** A larger file that an entry writes is not kept for after a reload. */
const MAX_KEPT_FILE = 50_000;

interface Parts {
  work: Work;
  runner: Runner;
  log: Log;
  activity: Activity;
  /** Called after each entry, and without one after the definitions have been restored. */
  onEntered(reply: Entered, entry?: Entry): void;
  onIdle(): void;
}

export class Queue {
  prompt = "";
  private readonly parts: Parts;
  private draining?: Promise<void>;
  private outputRoom = Infinity;

  constructor(parts: Parts) {
    this.parts = parts;
  }

  add(entry: Entry): void {
    this.parts.work.entries.push(entry);
    entry.prompt = this.prompt;
    this.parts.log.update(entry);
    this.run();
  }

  /** Resolves when nothing is waiting any more. Stop ends the entry that is running, and skips the others. */
  run(isFromLink = false): Promise<void> {
    this.draining ??= this.drain(isFromLink);
    return this.draining;
  }

  private async drain(isFromLink: boolean): Promise<void> {
    const { work, runner, log, activity } = this.parts;
    const waiting = () => work.entries.filter((entry) => entry.status === "waiting");
    this.outputRoom = isFromLink ? MAX_LINK_OUTPUTS : Infinity;
    const wasStopped = await activity.track(async (signal) => {
      let isReady = await this.restore(signal);
      for (let [entry] = waiting(); entry && isReady && !signal.aborted; [entry] = waiting()) {
        await this.enter(entry, signal);
        isReady = signal.aborted || (await this.restore(signal));
      }
      for (const entry of waiting()) {
        entry.status = "skipped";
        log.update(entry);
      }
      return signal.aborted;
    }, isFromLink);
    this.draining = undefined;
    // A worker that would not stop has been ended.
    if (wasStopped && runner.isNew) await this.run(isFromLink);
    else this.parts.onIdle();
  }

  /** Gives a new interpreter the definitions of the last. Returns whether there is one to run entries. */
  private async restore(signal: AbortSignal): Promise<boolean> {
    const { work, runner, activity } = this.parts;
    await runner.reserve();
    if (!runner.isNew) return true;
    const text = work.resumption;
    const onNotice = (notice: Notice) =>
      notice.type === "progress" &&
      activity.report({ ...notice, activity: "restoring your definitions" });
    let cause: Output;
    try {
      const reply = await runner.resume({ signal, onNotice });
      this.take(reply);
      if (reply.outcome === "done") return true;
      const message = "your definitions were not all restored: this entry holds them";
      cause = { type: "problem", problem: { kind: "warning", message } };
    } catch (error) {
      cause = { type: "problem", problem: problemOf(error) };
      work.resumption = "";
    }
    // What could not be restored becomes an entry, so that it is not lost.
    const entry = { ...newEntry({ text, seed: 0 }, "skipped"), outputs: [cause] };
    work.entries.push(entry);
    this.parts.log.update(entry);
    return !runner.isNew;
  }

  private async enter(entry: Entry, signal: AbortSignal): Promise<void> {
    const { work, runner, log, activity } = this.parts;
    const onNotice = (notice: Notice) => {
      if (notice.type === "progress") return activity.report(notice);
      if (--this.outputRoom < 0) activity.stop();
      if (notice.type === "file" && notice.text.length <= MAX_KEPT_FILE)
        work.files[notice.name] = notice.text;
      entry.outputs.push(notice);
      log.append(entry, notice);
    };
    [entry.status, entry.prompt] = ["running", this.prompt];
    log.update(entry);
    try {
      const reply = await runner.enter(entry, { signal, onNotice });
      [entry.status, entry.highlights] = [reply.outcome, reply.highlights];
      this.take(reply, entry);
    } catch (error) {
      const problem = problemOf(error);
      const notes = [...(problem.notes ?? []), "the definitions of earlier entries are kept"];
      entry.status = problem.kind === "stopped" ? "stopped" : "failed";
      onNotice({ type: "problem", problem: { ...problem, notes } });
    }
    log.update(entry);
  }

  private take(reply: Entered, entry?: Entry): void {
    this.prompt = reply.puzzle + (reply.isPlaying ? " play" : "");
    this.parts.onEntered(reply, entry);
  }
}
