// A line from myr_trace_describe, set out as a headline and its clauses.

import { number, plural } from "../format";

interface Props {
  text: string;
  /** The named nodes round a task that was started. */
  within?: string;
  /** How the clauses that decided it begin, the outermost choice first. */
  causes?: string[];
  /** Clauses past these are folded away, unless they are causes. */
  shows?: number;
}

const keepValuesWhole = (text: string) => text.replaceAll(" = ", "\u00a0=\u00a0");

function split(text: string, within: string | undefined) {
  const [, from, to, rest] = text.match(/^(?!started )(.*?) -> (.*?) because (.*)$/s) ?? [];
  if (rest) {
    const [cause = "", ...clauses] = rest.split("; ");
    const move = `${from} → ${to}`;
    const headline = (
      <>
        <b>{move}</b> because <code>{keepValuesWhole(cause)}</code>
      </>
    );
    return { headline, clauses };
  }
  const [, task, causes] = text.match(/^started (.*?)(?:: (.*))?$/s) ?? [];
  if (!task) return { headline: text, clauses: [] };
  const headline = (
    <>
      started <b>{task}</b>
      {within && ` in ${within}`}
    </>
  );
  return { headline, clauses: causes?.split("; ") ?? [] };
}

/** What ended or came true is likelier to be the cause than what stayed as it was. */
const isNews = (clause: string) =>
  !clause.includes(" by then") &&
  / (is true\b|(failed|succeeded|timed out|is met|lacks what it needs)$)/.test(clause);

const isKept = (clause: string) => / is kept (by the margin|by commitment|in a tie)$/.test(clause);
const isVerdict = (clause: string) => isKept(clause) || /^the plan for | scores /.test(clause);
const roundValues = (text: string) =>
  text.replace(/(?<=(?: =|cost) -?)\d+\.\d{3,}(?![\de])/g, (value) => number(Number(value)));

/** For a narrow box that may be cut off: plans and scores come first, and values are short. */
export function BriefReason({ text, within }: Props) {
  const { headline, clauses } = split(roundValues(text), within);
  const rank = (clause: string) => (isVerdict(clause) ? 0 : isNews(clause) ? 1 : 2);
  return (
    <div class="reason">
      {headline}
      {clauses
        .toSorted((a, b) => rank(a) - rank(b))
        .map((clause, nth) => (
          <span key={`${nth} ${clause}`} class="clause">
            {clause}
          </span>
        ))}
    </div>
  );
}

export function Reason({ text, within, causes = [], shows = 0 }: Props) {
  const { headline, clauses } = split(text, within);
  const deciding = new Set([
    ...clauses.filter(isKept),
    ...causes.flatMap((start) => clauses.find((clause) => clause.startsWith(start)) ?? []),
  ]);
  const rest = clauses.filter((clause) => !deciding.has(clause));
  const ordered = [...deciding, ...rest.filter(isNews), ...rest.filter((c) => !isNews(c))];
  const lines = ordered.map((clause, nth) => (
    <span key={`${nth} ${clause}`} class="clause">
      {keepValuesWhole(clause)}
    </span>
  ));
  const least = Math.max(shows, deciding.size);
  const open = lines.length <= least + 1 ? lines.length : least;
  return (
    <div class="reason">
      {headline}
      {lines.slice(0, open)}
      {lines.length > open && (
        <details>
          <summary>{plural(lines.length - open, open ? "more reason" : "reason")}</summary>
          {lines.slice(open)}
        </details>
      )}
    </div>
  );
}
