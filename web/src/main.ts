// Starts the playground, on the work of a link or on the user's own.

import { App } from "./app";
import { button, byId, fill } from "./dom";
import { load, problemOf } from "./engine/engine";
import { isLink, workOfLink } from "./link";
import { newWork, savedWork, saveWork } from "./work";

const loaded = load("interpreter");
const origin = isLink(location.hash) ? location.hash : "";
const leaveLink = () => history.replaceState(null, "", location.pathname + location.search);

let work = savedWork(origin);
let refusal = "";
// A link's definitions are restored by running them, so they stay under its limits until it is kept.
const isFromLink = origin !== "";
if (!work && isFromLink) {
  try {
    work = await workOfLink(origin);
  } catch (error) {
    refusal = `This link cannot be opened: ${problemOf(error).message}.`;
    leaveLink();
  }
}
const app = new App(work ?? savedWork("") ?? newWork());
addEventListener("hashchange", () => location.reload());

if (refusal) app.announce(refusal);
if (app.work.origin) {
  const keep = () => {
    if (savedWork("")?.entries.length && !confirm("Replace your own work by this?")) return;
    app.work.origin = "";
    saveWork(app.work);
    leaveLink();
    fill(byId("visiting"));
  };
  const goHome = () => {
    leaveLink();
    location.reload();
  };
  fill(
    byId("visiting"),
    "Opened from a link.",
    button("Keep as mine", keep),
    button("Back to mine", goHome),
  );
}

try {
  await loaded;
  await app.prompt.start(app.work.origin !== "");
  document.body.classList.add("is-ready");
} catch (error) {
  app.announce(
    `${problemOf(error).message}: it needs a connection, and a browser of 2024 or later.`,
    {
      Reload: () => location.reload(),
    },
  );
}
