import { useEffect } from "preact/hooks";
import { plural, sentence, whole } from "../format";
import { chosenTab, documents, outage, shown, tab, toast } from "../store";

const TOAST_MS = 6000;

function BrokenFiles() {
  const broken = documents.value.find((document) => document.error ?? document.included_error);
  if (!broken || tab.value === "Editor") return null;
  const show = () => {
    chosenTab.value = "Editor";
  };
  return (
    <p class="message bad">
      {broken.error ? broken.name : `A file that ${broken.name} uses`} has an error, so its old
      brain runs on.{" "}
      <button type="button" onClick={show}>
        Show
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
      <BrokenFiles />
      {frame.notice && <p class="message warning">{sentence(frame.notice)}</p>}
      {isHeld && frame.waiting_commands > 0 && (
        <p class="message">
          {plural(frame.waiting_commands, "change")} will apply at the next tick.
        </p>
      )}
      {isHeld && later > 0 && (
        <p class="message">
          At tick {whole(frame.tick)}. Play goes on from here, in place of the{" "}
          {plural(later, "tick")} after it.
        </p>
      )}
    </div>
  );
}
