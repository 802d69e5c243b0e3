// The script of a page that `export(m, "m.html")` writes.

import { byId } from "./dom";
import type { Model, Sequence } from "./player/model";
import { Player } from "./player/player";

const data: { model: Model; sequence: Sequence } = JSON.parse(byId("data").textContent ?? "");
const player = new Player();
byId("player").append(player.element);
player.show(data.model, data.sequence, 0);
document.addEventListener("keydown", (event) => player.takeKey(event));
