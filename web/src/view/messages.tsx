import { useEffect } from "preact/hooks";
import { act } from "../api";
import { drafts, editedIndex, openDocument } from "../editor/drafts";
import { plural, sentence, whole } from "../format";
import type { BrainDocument } from "../protocol";
import { chosenTab, documents, outage, shown, tab, toast } from "../store";

const TOAST_MS = 6000;

/** A file that is broken, or has changed under edits, unless it is the one being edited. */
function TroubledFiles() {
  const all = documents.value;
  const isEditing = tab.value === "Editor" || tab.value === "Graph";
  const first = (has: (document: BrainDocument, index: number) => unknown) =>
    all.findIndex((each, at) => has(each, at) && !(isEditing && at === editedIndex.value));
  const troubles: [number, string][] = [
    [first(({ error }) => error), "has an error, so the old brain runs on."],
    [
      first((_, at) => drafts.value[at]?.isBehind),
      "was saved by another editor, and that text runs now. Your edits are kept.",
    ],
    [
      all.some(({ error }) => error) ? -1 : first(({ included_error }) => included_error),
      "uses a file that has an error, so the old brain runs on.",
    ],
  ];
  const [index, trouble] = troubles.find(([at]) => at >= 0) ?? [];
  if (index === undefined) return null;
  const show = () => {
    openDocument(index);
    chosenTab.value = "Editor";
  };
  return (
    <p class="message bad">
      {all[index]?.name} {trouble}{" "}
      <button type="button" onClick={show}>
        Show
      </button>
    </p>
  );
}

function ChangedPast({ tick, later }: { tick: number; later: number }) {
  const step = () => {
    toast.value = null;
    act({ do: "step", ticks: 1, discard: true });
  };
  const keep = () => {
    toast.value = null;
    act({ do: "seek", tick });
  };
  return (
    <p class="message warning">
      The world has been changed at tick {whole(tick)}. Going on from here discards the{" "}
      {plural(later, "tick")} after it.{" "}
      <button type="button" onClick={step}>
        Discard and step
      </button>{" "}
      <button
        type="button"
        title="Show this tick as it was. An edited brain waits for Play."
        onClick={keep}
      >
        Keep them
      </button>
    </p>
  );
}

export function Messages() {
  useEffect(() => {
    const timer = setTimeout(() => {
      toast.value = null;
    }, TOAST_MS);
    return () => clearTimeout(timer);
  }, [toast.value]);
  if (!shown.value) return null;
  const { frame, world } = shown.value;
  const later = frame.last_tick - frame.tick;
  const isHeld = frame.is_paused && frame.seeking === null && !world.is_recording;
  return (
    <div class="messages" role="status">
      {outage.value && <p class="message bad">{sentence(outage.value)}</p>}
      {toast.value && <p class="message bad">{sentence(toast.value.text)}</p>}
      <TroubledFiles />
      {frame.notice && <p class="message warning">{sentence(frame.notice)}</p>}
      {isHeld && frame.waiting_commands > 0 && (
        <p class="message">
          {plural(frame.waiting_commands, "change")} will apply at the next tick.
        </p>
      )}
      {isHeld && frame.has_changed_past && <ChangedPast tick={frame.tick} later={later} />}
      {isHeld && later > 0 && !frame.has_changed_past && (
        <p class="message">
          At tick {whole(frame.tick)}. Play goes on from here, in place of the{" "}
          {plural(later, "tick")} after it.
        </p>
      )}
    </div>
  );
}
