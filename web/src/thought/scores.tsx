// A contest of options or goals: the top two with their curves, and a bar for each of the rest.

import { number, plural } from "../format";
import type { Brain, Consideration, Score } from "../protocol";
import type { Finding, Findings, Leader } from "./findings";
import { Bar, ResultMark } from "./marks";

const WIDTH = 120;
const HEIGHT = 48;
const UNFOLDED_RIVALS = 8;

function Curve({ text, value, position, score, curve }: Consideration) {
  const line = curve
    .map((y, nth) => `${(nth / (curve.length - 1)) * WIDTH} ${HEIGHT - (y / 1000) * HEIGHT}`)
    .join("L");
  const [x, y] = [(position ?? 0) * WIDTH, (1 - score) * HEIGHT];
  const input = value === null || value >= 1e9 ? "none" : number(value);
  return (
    <figure class="curve">
      <svg viewBox={`-4 -4 ${WIDTH + 8} ${HEIGHT + 8}`} role="img">
        <title>{`${text} = ${input} gives ${number(score)}`}</title>
        <path class="area" d={`M0 ${HEIGHT}L${line}V${HEIGHT}z`} />
        <path class="line" d={`M${line}`} />
        <path class="guide" d={`M${x} ${HEIGHT}V${y}H0`} />
        <circle cx={x} cy={y} r={3.2} />
      </svg>
      <figcaption>
        <code>{text}</code>
        <span>
          {input} <span class="muted">gives</span> <b>{score.toFixed(2)}</b>
        </span>
      </figcaption>
    </figure>
  );
}

interface Props {
  brain: Brain;
  findings: Findings;
}

/** `full` is the score that fills a bar. */
function ScoreLine({ brain, findings, score, full }: Props & { score: Score; full: number }) {
  const own = findings.get(score.node);
  const isBestOfNode = own?.score?.target === score.target;
  const notes = [score.text ?? [], (isBestOfNode && own?.notes) || []].flat();
  return (
    <div class="score">
      <ResultMark result={isBestOfNode ? own?.result : undefined} />
      <span>
        {brain.nodes[score.node]?.name}
        {score.target !== null && <small> for target {score.target + 1}</small>}
      </span>
      <Bar share={score.score / full} />
      <output>{score.score.toFixed(2)}</output>
      {notes.map((note) => (
        <span key={note} class="note">
          {note}
        </span>
      ))}
    </div>
  );
}

function LeaderCard({ leader, ...props }: Props & { leader: Leader; full: number }) {
  const weight = props.brain.nodes[leader.node]?.written.weight;
  return (
    <li class="leader">
      <ScoreLine {...props} score={leader} />
      {leader.considerations.length > 0 && (
        <div class="curves">
          {leader.considerations.map((consideration, nth) => (
            <Curve key={`${nth} ${consideration.text}`} {...consideration} />
          ))}
        </div>
      )}
      {weight !== undefined && !leader.text && <small>Its weight is {String(weight)}.</small>}
    </li>
  );
}

export function Scores({ contest, ...props }: Props & { contest: Finding }) {
  const key = ({ node, target }: Score) => `${node} ${target}`;
  const full = Math.max(1, ...contest.scores.map(({ score }) => score));
  // An option that is kept may score below any number of others.
  const isChosen = ({ node }: Score) => props.findings.get(node)?.result === "running";
  const rivals = contest.scores
    .filter((score) => !contest.leaders.some((leader) => key(leader) === key(score)))
    .toSorted((a, b) => Number(isChosen(b)) - Number(isChosen(a)) || b.score - a.score)
    .map((score) => (
      <li key={key(score)}>
        <ScoreLine {...props} score={score} full={full} />
      </li>
    ));
  return (
    <>
      <ol class="scores" aria-label="Scores">
        {contest.leaders.map((leader) => (
          <LeaderCard key={key(leader)} {...props} leader={leader} full={full} />
        ))}
        {rivals.slice(0, UNFOLDED_RIVALS)}
      </ol>
      {rivals.length > UNFOLDED_RIVALS && (
        <details>
          <summary>{plural(rivals.length - UNFOLDED_RIVALS, "lower score")}</summary>
          <ol class="scores">{rivals.slice(UNFOLDED_RIVALS)}</ol>
        </details>
      )}
    </>
  );
}
