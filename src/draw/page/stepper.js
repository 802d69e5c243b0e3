const { looks, start, turns, steps } = JSON.parse(document.getElementById("data").textContent);
const [slider, play, status, list] = ["slider", "play", "status", "moves"].map((id) => document.getElementById(id));
const buttons = [...list.children];

// By place, the sticker that sits there.
const sitting = [...start];
let done = 0;
let timer = null;

// A turn is a list of cycles. Each sticker goes to the next place of its cycle.
function turn(step, way) {
  for (const cycle of turns[steps[step]]) {
    const stickers = cycle.map((place) => sitting[place]);
    stickers.forEach((sticker, at) => (sitting[cycle.at((at + way) % cycle.length)] = sticker));
  }
}

function goTo(target) {
  target = Math.max(0, Math.min(steps.length, target));
  while (done < target) turn(done++, 1);
  while (done > target) turn(--done, -1);

  for (const tile of document.querySelectorAll("[data-place]")) {
    tile.setAttribute("fill", looks[sitting[tile.dataset.place]].fill);
  }
  for (const label of document.querySelectorAll("[data-label]")) {
    const { ink, mark } = looks[sitting[label.dataset.label]];
    label.setAttribute("fill", ink);
    label.textContent = mark;
  }
  buttons.forEach((button, at) => {
    button.classList.toggle("done", at < done);
    if (at === done - 1) button.setAttribute("aria-current", "step");
    else button.removeAttribute("aria-current");
  });
  list.scrollTop = (buttons[done - 1]?.offsetTop ?? 0) - list.clientHeight / 2;
  const isSolved = sitting.every((sticker, place) => looks[sticker]?.look === looks[place]?.look);
  status.textContent = `move ${done} of ${steps.length}${isSolved ? ", solved" : ""}`;
  slider.value = done;
}

function pause() {
  clearInterval(timer);
  timer = null;
  play.textContent = "Play";
}

function jumpTo(target) {
  pause();
  goTo(target);
}

play.onclick = () => {
  if (timer) return pause();
  if (done === steps.length) goTo(0);
  play.textContent = "Pause";
  timer = setInterval(() => (done + 1 < steps.length ? goTo : jumpTo)(done + 1), 700);
};

const jumps = [
  ["first", "Home", () => 0],
  ["back", "ArrowLeft", () => done - 1],
  ["next", "ArrowRight", () => done + 1],
  ["last", "End", () => steps.length],
];
for (const [id, key, target] of jumps) {
  document.getElementById(id).onclick = () => jumpTo(target());
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    jumpTo(target());
  });
}
slider.oninput = () => jumpTo(Number(slider.value));
buttons.forEach((button, at) => (button.onclick = () => jumpTo(at + 1)));
goTo(0);
