// A line from myr_trace_describe, set out as a headline and its clauses.

import { number, plural } from "../format";

interface Props {
  text: string;
  /** The named nodes round a task that was started. */
  within?: string;
  /** Clauses past these are folded away. */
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
  / (is true\b|(failed|succeeded|timed out|is met|lacks what it needs)$)/.test(clause);

const isVerdict = (clause: string) => /^the plan for | scores /.test(clause);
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

export function Reason({ text, within, shows = 0 }: Props) {
  const { headline, clauses } = split(text, within);
  const ordered = [...clauses.filter(isNews), ...clauses.filter((clause) => !isNews(clause))];
  const lines = ordered.map((clause, nth) => (
    <span key={`${nth} ${clause}`} class="clause">
      {keepValuesWhole(clause)}
    </span>
  ));
  const open = lines.length <= shows + 1 ? lines.length : shows;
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
