import { useSignal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { EditorPanel } from "./editor/editor_panel";
import { GraphPanel } from "./graph/graph_panel";
import { Help } from "./panels/help";
import { MemberPanel } from "./panels/member_panel";
import { StatisticsPanel } from "./panels/statistics_panel";
import { TablePanel } from "./panels/table_panel";
import { TopBar } from "./panels/top_bar";
import { chosenTab, isPanelWide, isWide, outage, type Tab, tab, tabs, world } from "./store";
import { WorldView } from "./view/world_view";

const panels: Record<Tab, FunctionComponent> = {
  Member: MemberPanel,
  Graph: GraphPanel,
  Editor: EditorPanel,
  Table: TablePanel,
  Statistics: StatisticsPanel,
};

function SidePanel() {
  const width = useSignal<number | null>(null);
  const Panel = panels[tab.value];
  const isWidened = isPanelWide.value && tab.value === "Graph";
  const drag = (event: PointerEvent) => {
    if (!event.buttons) return;
    width.value = innerWidth - event.clientX;
    isPanelWide.value = false;
  };
  return (
    <aside
      class={`side ${isWidened ? "widened" : ""}`}
      style={width.value === null || isWidened ? {} : { width: `${width.value}px` }}
    >
      <div
        class="grip"
        title="Drag to resize"
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={drag}
      />
      <div class="tabs" role="tablist">
        {tabs
          .filter((name) => name !== "Member" || !isWide.value)
          .map((name) => (
            <button
              key={name}
              type="button"
              role="tab"
              aria-selected={name === tab.value}
              onClick={() => {
                chosenTab.value = name;
              }}
            >
              {name}
            </button>
          ))}
      </div>
      <div class="panel" role="tabpanel">
        <Panel />
      </div>
    </aside>
  );
}

export function App() {
  if (!world.value) return <p class="empty">{outage.value || "Waiting for the game…"}</p>;
  return (
    <>
      <TopBar />
      <main>
        <WorldView />
        {isWide.value && (
          <aside class="member-column">
            <h2 class="tabs">Member</h2>
            <div class="panel">
              <MemberPanel />
            </div>
          </aside>
        )}
        <SidePanel />
      </main>
      <Help />
    </>
  );
}
