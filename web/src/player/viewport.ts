// The canvas, and the camera that dragging or the arrow keys swing round a solid.

import { element } from "../dom";
import type { Painter } from "./canvas";
import { flatPainter } from "./flat";
import type { Model, Moment, View } from "./model";
import { solidPainter } from "./solid";
import { compose, IDENTITY, lookingFrom, rotation, unit } from "./space";

const RADIANS_PER_PIXEL = 0.011;
const KEYS: Record<string, [number, number]> = {
  ArrowLeft: [-24, 0],
  ArrowRight: [24, 0],
  ArrowUp: [0, -24],
  ArrowDown: [0, 24],
};

export class Viewport {
  readonly canvas = element("canvas", { role: "img" });
  camera = IDENTITY;
  private home = IDENTITY;
  private painter?: Painter;
  private moment?: Moment;

  constructor() {
    const { canvas } = this;
    let last: PointerEvent | undefined;
    canvas.onpointerdown = (event) => {
      last = event;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (last?.pointerId !== event.pointerId) return;
      this.swing(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    };
    canvas.onlostpointercapture = () => {
      last = undefined;
    };
    canvas.ondblclick = () => this.resetCamera();
    canvas.onkeydown = (event) => {
      const way = KEYS[event.key];
      if (way) this.swing(...way);
      else if (event.key === "Home") this.resetCamera();
      else return;
      event.preventDefault();
      event.stopPropagation();
    };
    new ResizeObserver(() => this.draw()).observe(canvas);
  }

  setView(view: View, looks: Model["looks"]): void {
    const isFlat = view.kind === "flat";
    this.painter = isFlat ? flatPainter(view, looks) : solidPainter(view, looks);
    this.moment = undefined;
    this.canvas.tabIndex = isFlat ? -1 : 0;
    this.canvas.classList.toggle("is-solid", !isFlat);
    // The camera stays while the solid does, as when its cuts are moved.
    if (!isFlat && String(lookingFrom(view.eye)) !== String(this.home)) {
      this.camera = this.home = lookingFrom(view.eye);
    }
  }

  resetCamera(): void {
    this.camera = this.home;
    this.draw();
  }

  draw(moment = this.moment): void {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const context = canvas.getContext("2d");
    this.moment = moment;
    if (!context || !moment || width === 0 || height === 0) return;
    // Setting the size also clears the canvas.
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.translate(width / 2, height / 2);
    context.lineJoin = "round";
    context.textBaseline = "middle";
    const ink = getComputedStyle(canvas).color;
    this.painter?.({ context, width, height, ink }, moment, this.camera);
  }

  /** Rolls the solid like a ball under a finger that has moved by so many pixels. */
  private swing(right: number, down: number): void {
    const pixels = Math.hypot(right, down);
    if (pixels === 0 || !this.canvas.classList.contains("is-solid")) return;
    this.camera = compose(
      this.camera,
      rotation(unit([down, right, 0]), pixels * RADIANS_PER_PIXEL),
    );
    this.draw();
  }
}
