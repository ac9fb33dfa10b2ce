import { useSignal } from "@preact/signals";
import { AirKeys } from "../air/air_keys";
import { act } from "../api";
import { openScene } from "../commands";
import { CrowdKeys } from "../crowd/keys";
import { whole } from "../format";
import { LevelKey } from "../level/floor_bar";
import { LinkKey } from "../links/key";
import { hasOwnMaterials } from "../materials";
import { labelColour } from "../palette";
import { PlaceKey } from "../places/key";
import type { Census, Population, World } from "../protocol";
import { isOrbiting, overlays, shown } from "../store";
import { hasLegend } from "./camera";
import { FieldKey, MaterialKey } from "./map_keys";

interface Props {
  world: World;
  population: Population;
  census: Census;
}

function Size({ world, population, census }: Props) {
  const tooMany = useSignal(0);
  const typed = useSignal("");
  const canReopen =
    world.scenes.includes(world.title) && population === world.populations.find((p) => !p.is_actor);
  const resize = (count: number) => {
    tooMany.value = count > population.capacity && canReopen ? count : 0;
    if (!tooMany.value) act({ do: "resize", population: population.index, count });
  };
  const submit = (event: Event) => {
    event.preventDefault();
    if (typed.value) resize(Number(typed.value));
    typed.value = "";
    // So that the keys are shortcuts again.
    (event.currentTarget as HTMLFormElement).querySelector("input")?.blur();
  };
  const reopen = () => {
    openScene(world.title, tooMany.value);
    tooMany.value = 0;
  };
  return (
    <>
      <form class="size" aria-label={`Size of ${population.name}`} onSubmit={submit}>
        {[0, 100, 1000]
          .filter((count) => canReopen || count <= population.capacity)
          .map((count) => (
            <button
              key={count}
              type="button"
              aria-pressed={census.requested === count}
              onClick={() => resize(count)}
            >
              {whole(count)}
            </button>
          ))}
        <input
          type="number"
          min={0}
          max={4194304}
          placeholder="size"
          aria-label="Any size"
          title="Type a size, and press Enter"
          value={typed.value}
          onInput={(event) => {
            typed.value = event.currentTarget.value;
          }}
        />
      </form>
      {tooMany.value > 0 && (
        <p class="too-many">
          Its capacity is {whole(population.capacity)}.
          <button type="button" onClick={reopen}>
            Restart with {whole(tooMany.value)}
          </button>
        </p>
      )}
    </>
  );
}

/** A brain with more labels than this lists only those in use. */
export const MOST_EMPTY_LABELS = 16;

function Swarm(props: Props) {
  const { world, population, census } = props;
  const counts = census.label_counts ?? [];
  return (
    <details open>
      <summary>
        <b>{population.name}</b>
        <output aria-label={`Members of ${population.name}`}>{whole(census.live)}</output>
      </summary>
      <ul>
        {population.brain?.labels.map(
          (label, nth, all) =>
            (all.length <= MOST_EMPTY_LABELS || Boolean(counts[nth])) && (
              <li key={label} class={counts[nth] ? "" : "muted"}>
                <i class="dot" style={{ color: labelColour(world, population, nth) }} />
                <span>{label}</span>
                {whole(counts[nth] ?? 0)}
              </li>
            ),
        )}
      </ul>
      {!world.is_recording && <Size {...props} />}
    </details>
  );
}

export function Legend() {
  if (!shown.value) return null;
  const { world, frame, air, level } = shown.value;
  const { fields, density, costs } = overlays.value;
  if (
    !hasLegend(world) &&
    !air &&
    !fields &&
    !density &&
    !costs &&
    !frame.influence &&
    !frame.candidates
  )
    return null;
  const showsGround = level !== null || !isOrbiting.value;
  const keys = (
    <>
      {world.populations.map((population, nth) => {
        const census = frame.populations[nth];
        return (
          census &&
          !population.is_actor && (
            <Swarm key={population.name} world={world} population={population} census={census} />
          )
        );
      })}
      {isOrbiting.value && air && <AirKeys air={air} />}
      {level && <LevelKey />}
      {showsGround && <LinkKey world={world} frame={frame} />}
      {showsGround && <PlaceKey frame={frame} />}
      {showsGround && hasOwnMaterials(world) && <MaterialKey materials={world.materials} />}
      {showsGround && fields && <FieldKey map={world.map} frame={frame} />}
      {showsGround && <CrowdKeys frame={frame} />}
    </>
  );
  // Captions need the room more, so beside them the legend starts folded.
  return (
    <section class="legend card" aria-label="Legend">
      {world.game?.has_captions ? (
        <details class="whole">
          <summary>
            <b>Legend</b>
          </summary>
          {keys}
        </details>
      ) : (
        keys
      )}
    </section>
  );
}
