// The boxes in the world that give a few members' latest reasons.

import { act } from "../api";
import { type Scene, shown } from "../store";
import { BriefReason } from "../thought/reason";
import { CAPTION_HEIGHT, camera } from "../view/camera";
import { Figures } from "./figures";
import type { Caption } from "./protocol";

/** Pixels. A narrower box could not be read, so it is left out. */
const LEAST_WIDTH = 70;
const MOST_WIDTH = 420;

function CaptionBox({ caption, frame }: { caption: Caption; frame: Scene["frame"] }) {
  const { title, at, population, slot, reason, within } = caption;
  const { x, z, scale, width, height } = camera.value;
  const pixels = Math.min(caption.width * scale, MOST_WIDTH);
  const figures = frame.game?.figures.filter(({ group }) => group && group === title) ?? [];
  const isSelected = frame.member?.population === population && frame.member?.slot === slot;
  if (pixels < LEAST_WIDTH) return null;
  const style = {
    left: `${(at[0] - x) * scale + (width - pixels) / 2}px`,
    top: `${(at[2] - z) * scale + height / 2}px`,
    width: `${pixels}px`,
    height: `${CAPTION_HEIGHT}px`,
  };
  return (
    <article class="caption card" style={style} aria-label={`Caption: ${title}`}>
      <button
        type="button"
        title="Select this member"
        aria-pressed={population !== undefined && isSelected}
        disabled={population === undefined}
        onClick={() => act({ do: "select", population, slot })}
      >
        {title}
      </button>
      {figures.length > 0 && <Figures figures={figures} />}
      <div class="cause">
        {reason ? (
          <BriefReason text={reason} within={within ?? ""} />
        ) : (
          <span class="muted">No decision yet</span>
        )}
      </div>
    </article>
  );
}

export function Captions() {
  const frame = shown.value?.frame;
  return (
    <>
      {frame?.game?.captions.map((caption, nth) => (
        <CaptionBox key={`${nth} ${caption.title}`} caption={caption} frame={frame} />
      ))}
    </>
  );
}
