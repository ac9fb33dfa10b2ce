import { useEffect, useRef } from "preact/hooks";
import { graphCommands } from "../graph/commands";
import { shortcuts } from "../keys";
import { isHelpOpen } from "../store";

const editorKeys = [
  { shown: "Ctrl Enter", does: "Apply the brain" },
  { shown: "Ctrl S", does: "Save and apply it" },
  { shown: "Ctrl Z", does: "Undo" },
  { shown: "Ctrl Y", does: "Redo" },
  { shown: "Ctrl F", does: "Find" },
];
const pointer = [
  { shown: "Right drag", does: "Pan, with any tool" },
  { shown: "Scroll", does: "Zoom" },
  { shown: "Drag", does: "Orbit, in 3D" },
  { shown: "Double click", does: "Follow, in 3D" },
];

export function Help() {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    if (isHelpOpen.value) dialog.current?.showModal();
  }, [isHelpOpen.value]);
  const close = () => {
    isHelpOpen.value = false;
  };
  return (
    <dialog ref={dialog} class="help" onClose={close}>
      <form method="dialog">
        <h2>Keys</h2>
        <button type="submit">Close</button>
      </form>
      <div>
        {Object.entries({
          ...shortcuts,
          "In the editor": editorKeys,
          "In the graph": graphCommands,
          Pointer: pointer,
        }).map(([title, list]) => (
          <section key={title}>
            <h3>{title}</h3>
            {list.map(({ shown, does }) => (
              <p key={shown}>
                {does}
                <kbd>{shown}</kbd>
              </p>
            ))}
          </section>
        ))}
      </div>
    </dialog>
  );
}
