// The line that shows what a long computation is doing, with the button that stops it.

import { button, element } from "./dom";
import type { Progress } from "./engine/protocol";

/** Quicker work shows nothing. */
const DELAY = 300;
/** What a link may use before its reader has agreed to more. */
const LINK_SECONDS = 5;
const LINK_BYTES = 400 << 20;

export class Activity {
  private readonly text = element("span");
  readonly element = element(
    "div",
    { className: "activity", hidden: true },
    element("span", { className: "spinner" }),
    this.text,
    button("Stop", () => this.stop(), { className: "stop", title: "Stop (Esc)" }),
  );
  private controller?: AbortController;
  private progress?: Progress;
  private isFromLink = false;

  /** Runs `work`, which is to end when its signal says so. Work from a link is stopped if it grows large. */
  async track<T>(work: (signal: AbortSignal) => Promise<T>, isFromLink = false): Promise<T> {
    const [controller, start] = [new AbortController(), performance.now()];
    this.stop();
    [this.controller, this.progress, this.isFromLink] = [controller, undefined, isFromLink];
    const timer = setInterval(() => {
      const seconds = Math.floor((performance.now() - start) / 1000);
      if (isFromLink && seconds >= LINK_SECONDS) controller.abort();
      this.text.textContent = controller.signal.aborted
        ? "stopping"
        : describe(seconds, this.progress);
      this.element.hidden = false;
    }, DELAY);
    try {
      return await work(controller.signal);
    } finally {
      clearInterval(timer);
      if (this.controller === controller)
        [this.controller, this.element.hidden] = [undefined, true];
    }
  }

  report(progress: Progress): void {
    this.progress = progress;
    if (this.isFromLink && progress.bytes > LINK_BYTES) this.stop();
  }

  /** Returns whether there was anything to stop. */
  stop(): boolean {
    this.controller?.abort();
    return this.controller !== undefined;
  }
}

function describe(seconds: number, progress?: Progress): string {
  const { activity = "working", found, secondsLeft } = progress ?? {};
  const count = found ? `: ${found.toLocaleString("en")}` : "";
  return `${activity}${count}, ${seconds} s${secondsLeft ? `, about ${secondsLeft} s more` : ""}`;
}
