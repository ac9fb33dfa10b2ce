import { Fragment } from "preact";
import { act } from "../api";
import { hasOnlyMachines, namesAround } from "../brain";
import { retire } from "../commands";
import { describeGroup } from "../crowd/groups";
import { number, sentence, value, whole } from "../format";
import { labelColour } from "../palette";
import type { Body, Brain, Entry, Frame, Member, Mind, Population, World } from "../protocol";
import { isFollowing, shown } from "../store";
import { Explanation } from "../thought/explanation";
import { ResultMark } from "../thought/marks";
import { Reason } from "../thought/reason";
import { SteeringSection } from "./steering_section";

const walks: Record<string, string> = {
  none: "not walking",
  moving: "on its way",
  waiting: "waiting for a route",
  arrived: "arrived",
  unreachable: "no route exists",
  stuck: "stuck",
  held_up: "held up on its way",
  no_destination: "its point is not set",
};

function Values({ title, entries }: { title: string; entries: Entry[] }) {
  if (!entries.length) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <dl>
        {entries.map(([name, item, note]) => (
          <Fragment key={name}>
            <dt title={name}>{name}</dt>
            <dd>
              {note && <small>{note}</small>}
              {value(item)}
            </dd>
          </Fragment>
        ))}
      </dl>
    </section>
  );
}

function bodyEntries(body: Body, { fields, groups }: Frame, { links, doors }: World): Entry[] {
  const { target } = body;
  const group = groups.find(({ is_selected }) => is_selected);
  const crossed = links[body.link ?? -1]?.kind ?? doors[body.door ?? -1]?.name;
  const progress = `${Math.round(body.link_progress * 100)}%`;
  const field = fields.find(({ slot }) => slot === body.field);
  return [
    ["position", body.position],
    ["speed", `${body.speed.toFixed(2)} of ${body.top_speed.toFixed(2)} m/s`],
    ["hearing", `${number(body.hearing)} m`],
    ["sight", body.sight ? `${number(body.sight)} m` : "blind"],
    [
      "target",
      target?.name ?? null,
      target && (target.is_visible ? "in sight" : `seen ${target.age.toFixed(1)} s ago`),
    ],
    ["route", walks[body.walk] ?? body.walk],
    ["destination", typeof field?.goal === "string" ? field.goal : body.destination],
    ...(crossed === undefined ? [] : [["crossing", crossed, progress] satisfies Entry]),
    ...(field ? [[`field ${field.slot}`, field.state] satisfies Entry] : []),
    ...(group ? [[`group ${group.number}`, describeGroup(group)] satisfies Entry] : []),
  ];
}

/** A member with no state and no named branch goes by its label, which is its task. */
function State({ world, population, mind }: { world: World; population: Population; mind: Mind }) {
  const { brain } = population;
  if (!brain) return null;
  const [first] = mind.tasks;
  const node = first?.node ?? brain.states[mind.states.at(-1) ?? -1]?.child ?? 0;
  const path = namesAround(brain, node);
  const state = brain.states[mind.states.at(-1) ?? -1]?.name;
  const span = `${state && state !== path.at(-1) ? `in ${state} ` : ""}for ${mind.state_time.toFixed(1)} s`;
  const task = mind.tasks.length === 1 ? brain.nodes[node]?.name : undefined;
  return (
    <p class="state">
      <i class="dot" style={{ color: labelColour(world, population, mind.label) }} />
      <output aria-label="State">{path.join(" / ") || brain.labels[mind.label]}</output>
      <span class="muted">
        {mind.has_decided
          ? `${span}${task && path.length && task !== path.at(-1) ? `, running ${task}` : ""}`
          : "before its first decision"}
      </span>
    </p>
  );
}

function ParallelTasks({ brain, mind }: { brain: Brain; mind: Mind }) {
  if (mind.tasks.length < 2) return null;
  return (
    <section aria-label="Tasks">
      <h3>In parallel</h3>
      <ol class="branches">
        {mind.tasks.map(({ node, result }) => (
          <li key={node}>
            <ResultMark result={result} />
            <span>
              <b>{brain.nodes[node]?.name}</b> <small>{namesAround(brain, node).join(" / ")}</small>
            </span>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Why({
  member: { history, mind, body },
  isMachine,
  isSeeking,
}: {
  member: Member;
  isMachine: boolean;
  isSeeking: boolean;
}) {
  const [latest] = history;
  return (
    <>
      {mind && (
        <section class="why" aria-label="Reason">
          <h3>{isMachine ? "Why this state" : "Latest change"}</h3>
          {latest ? (
            <Reason {...latest} shows={1} />
          ) : (
            `It has not changed ${isMachine ? "state" : "its mind"} since it started.`
          )}
          {latest && !latest.has_values && !isSeeking && (
            <small>The timeline cannot replay that change, so it has no values.</small>
          )}
        </section>
      )}
      {body?.way && (
        <section class="why" aria-label="Why this way">
          <h3>Why this way</h3>
          <p>{body.way}</p>
        </section>
      )}
      {body?.stillness && (
        <section class="why still" aria-label="Standing still">
          <h3>Standing still</h3>
          <p>{sentence(body.stillness)}</p>
        </section>
      )}
    </>
  );
}

function Decision({ mind }: { mind: Mind }) {
  const [verdict = "", tests] = mind.decision?.split(", as none of these holds: ") ?? [];
  return (
    <section aria-label="Latest decision">
      <h3>
        Latest decision <small>{mind.decision_age.toFixed(2)} s ago</small>
      </h3>
      {mind.decision ? (
        <div>
          {tests ? "No change, as none of these holds:" : <Reason text={verdict} />}
          {tests?.split("; ").map((test) => (
            <code key={test} class="test">
              {test}
            </code>
          ))}
        </div>
      ) : (
        <p class="muted">Its next decision will show here.</p>
      )}
    </section>
  );
}

function History({ member, canSeek }: { member: Member; canSeek: (tick: number) => boolean }) {
  const { history } = member;
  if (!history.length) return null;
  const link = (tick: number, title: string, text: string) => (
    <button
      type="button"
      class="link"
      title={title}
      disabled={!canSeek(tick)}
      onClick={() => act({ do: "seek", tick })}
    >
      {text}
    </button>
  );
  return (
    <section aria-label="History">
      <h3>History</h3>
      <ol class="history">
        {history.map((change, nth) => (
          <Fragment key={`${change.tick} ${change.text}`}>
            <li>
              {link(change.tick, "Go to this tick", whole(change.tick))}
              <Reason {...change} shows={2} />
            </li>
            {change.follows_gap && (
              <li class="gap">
                {link(
                  change.tick - 1,
                  "Go back to just before this, and find the change before",
                  "⋯",
                )}
                <small>
                  {nth + 1 < history.length ? "Changes in between" : "Earlier changes"} are not
                  listed.
                </small>
              </li>
            )}
          </Fragment>
        ))}
      </ol>
    </section>
  );
}

function Heading({
  world,
  population,
  member,
}: {
  world: World;
  population: Population;
  member: Member;
}) {
  const follow = () => {
    isFollowing.value = !isFollowing.value;
  };
  return (
    <div class="member-heading">
      <h2>
        {population.name}
        <small>
          slot {member.slot}, generation {member.generation}
        </small>
      </h2>
      <div>
        <button
          type="button"
          title="Keep it in the middle of the view (C)"
          aria-pressed={isFollowing.value}
          onClick={follow}
        >
          Follow
        </button>
        <button
          type="button"
          title="Retire it (Delete)"
          disabled={world.is_recording || !member.body}
          onClick={retire}
        >
          Retire
        </button>
        <button
          type="button"
          title={
            member.body
              ? "Replace it with a new member"
              : "Add a member in the next free slot, and select it"
          }
          disabled={world.is_recording}
          onClick={() => act({ do: "respawn" })}
        >
          {member.body ? "Respawn" : "Spawn another"}
        </button>
      </div>
    </div>
  );
}

export function MemberPanel() {
  const member = shown.value?.frame.member;
  const population = shown.value?.world.populations.find((p) => p.index === member?.population);
  if (!shown.value || !member || !population)
    return (
      <div class="empty">
        <h2>Nobody is selected</h2>
        <p>Click near a member to see what it is doing, and why.</p>
        <p>
          Try making a noise beside it with <kbd>N</kbd>, and then drag the timeline back to watch
          it again.
        </p>
      </div>
    );
  const { world, frame } = shown.value;
  const { body, mind } = member;
  const { brain } = population;
  const isMachine = !brain || hasOnlyMachines(brain);
  return (
    <div class="member scrolls">
      <Heading world={world} population={population} member={member} />
      {!body && <p class="state muted">Its slot is empty at this tick.</p>}
      {mind && <State world={world} population={population} mind={mind} />}
      {mind && brain && <ParallelTasks brain={brain} mind={mind} />}
      <Why member={member} isMachine={isMachine} isSeeking={frame.seeking !== null} />
      {mind && brain && !isMachine && <Explanation brain={brain} member={member} mind={mind} />}
      {member.steering && <SteeringSection steering={member.steering} />}
      <div class="columns">
        {body && <Values title="Body" entries={bodyEntries(body, frame, world)} />}
        <div>
          {mind && <Values title="Facts" entries={mind.facts} />}
          {mind && <Values title="Parameters" entries={mind.parameters} />}
          {body && <Values title="The game's columns" entries={body.columns} />}
        </div>
      </div>
      {mind && isMachine && <Decision mind={mind} />}
      <History member={member} canSeek={(tick) => world.has_timeline && tick >= frame.first_tick} />
    </div>
  );
}
