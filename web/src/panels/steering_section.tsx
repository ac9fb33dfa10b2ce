// The numbers behind the forces and context overlays.

import { number } from "../format";
import { colourAt, SUM } from "../palette";
import type { ContextMaps, Point, Steering } from "../protocol";

/** A fixed width holds still as it changes. Adding 0 drops the sign of a rounded -0. */
const fixed = (value: number) => (Math.round(value * 100) / 100 + 0).toFixed(2);
const degrees = (heading: number, count: number) => `${number((heading * 360) / count)}°`;

function ForceCells({ force: [x, , z] }: { force: Point }) {
  return (
    <>
      <td>{fixed(x)}</td>
      <td>{fixed(z)}</td>
      <td>
        <b>{fixed(Math.hypot(x, z))}</b>
      </td>
    </>
  );
}

function Forces({ steering: { behaviours, force, max_force } }: { steering: Steering }) {
  const isCapped = Math.hypot(...force) >= max_force * 0.9999;
  return (
    <section aria-label="Forces">
      <h3>
        Forces <small>m/s², up to {number(max_force)}</small>
      </h3>
      <table class="figures">
        <thead>
          <tr>
            <th>behaviour</th>
            <th>weight</th>
            <th>x</th>
            <th>z</th>
            <th>size</th>
          </tr>
        </thead>
        <tbody>
          {behaviours.map(({ name, weight, force: own = [0, 0, 0] }, nth) => (
            <tr key={`${nth} ${name}`} class={weight ? "" : "muted"}>
              <td>
                <i class="dot" style={{ color: colourAt(nth) }} />
                {name}
              </td>
              <td>{fixed(weight)}</td>
              <ForceCells force={own} />
            </tr>
          ))}
        </tbody>
        <tfoot>
          <tr>
            <td colSpan={2}>
              <i class="dot" style={{ color: SUM }} />
              {isCapped ? "sum, capped" : "sum"}
            </td>
            <ForceCells force={force} />
          </tr>
        </tfoot>
      </table>
    </section>
  );
}

function Headings({ context: { interest, danger, masked, choice } }: { context: ContextMaps }) {
  return (
    <details class="headings" open>
      <summary>{masked.length} headings, from +x towards +z</summary>
      <table class="figures" aria-label="Headings">
        <thead>
          <tr>
            <th>heading</th>
            <th>interest</th>
            <th>danger</th>
          </tr>
        </thead>
        <tbody>
          {masked.map((isMasked, heading) => {
            const angle = degrees(heading, masked.length);
            const note = heading === choice?.heading ? "chosen" : isMasked ? "masked" : "";
            return (
              <tr key={angle} class={isMasked ? "muted" : note}>
                <td>
                  {angle} <small>{note}</small>
                </td>
                <td>{fixed(interest[heading] ?? 0)}</td>
                <td class={danger[heading] ? "bad-text" : "muted"}>
                  {fixed(danger[heading] ?? 0)}
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </details>
  );
}

function Context({ steering, context }: { steering: Steering; context: ContextMaps }) {
  const { choice, masked, has_collision_ahead } = context;
  return (
    <section aria-label="Context steering">
      <h3>
        Context steering{" "}
        {has_collision_ahead && <small class="warning-text">its best heading is masked</small>}
      </h3>
      <dl>
        <dt>chosen</dt>
        <dd>
          {choice
            ? `${degrees(choice.heading, masked.length)} at ${fixed(Math.hypot(...choice.velocity))} m/s`
            : "nothing safe is of interest"}
        </dd>
        <dt>force</dt>
        <dd>
          {fixed(Math.hypot(...steering.force))} of {number(steering.max_force)} m/s²
        </dd>
        {steering.behaviours.flatMap(({ name, weight }, nth) => [
          <dt key={`${nth} ${name}`}>{name}</dt>,
          <dd key={`${nth} weight`}>
            <small>{nth === choice?.behaviour ? "wins, with weight" : "weight"}</small>
            {fixed(weight)}
          </dd>,
        ])}
      </dl>
      <Headings context={context} />
    </section>
  );
}

export function SteeringSection({ steering }: { steering: Steering }) {
  const { context } = steering;
  return context ? (
    <Context steering={steering} context={context} />
  ) : (
    <Forces steering={steering} />
  );
}
