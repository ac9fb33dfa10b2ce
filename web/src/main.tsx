import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./app";
import { hasUnsavedEdits } from "./editor/drafts";
import { focusGraph } from "./graph/state";
import { handleKey } from "./keys";
import { keepUpToDate } from "./session";
import { world } from "./store";

addEventListener("keydown", handleKey);
addEventListener("beforeunload", (event) => {
  if (hasUnsavedEdits()) event.preventDefault();
});
// A button that was clicked lets go of the focus, so that Space still plays and pauses.
addEventListener("click", (event) => {
  const button = document.activeElement;
  if (!event.detail || !(button instanceof HTMLButtonElement)) return;
  if (button.closest(".graph-editor")) focusGraph();
  else button.blur();
});
effect(() => {
  document.title = world.value ? `${world.value.title} · Myriad` : "Myriad";
});
render(<App />, document.getElementById("app") ?? document.body);
keepUpToDate();
