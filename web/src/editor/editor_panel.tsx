import { documents } from "../store";
import { CodeView, placeToShow } from "./code_view";
import { drafts, editedIndex, travel } from "./drafts";
import { Frame } from "./frame";
import { Sliders } from "./sliders";

export function EditorPanel() {
  const index = editedIndex.value;
  const [document, draft] = [documents.value[index], drafts.value[index]];
  if (!document || !draft) return <p class="empty">Nobody here has a brain.</p>;
  const editing = { index, document, draft };
  const show = (offset: number) => {
    placeToShow.value = offset;
  };
  return (
    <Frame
      key={`${index} ${draft.source}`}
      {...editing}
      travel={(command) => travel(index, command)}
      show={show}
    >
      <Sliders {...editing} />
      <CodeView index={index} draft={draft} />
    </Frame>
  );
}
