// The small signs that the outline and the explanation share.

import type { Result } from "../protocol";
import type { Finding, Test } from "./findings";

const signs: Record<Result, string> = {
  running: "M4 2.5v7l5.5-3.5z",
  succeeded: "M2.5 6.3l2.4 2.4 4.6-5.2",
  failed: "M3 3l6 6M9 3l-6 6",
};

export function ResultMark({ result, label = result }: { result?: Result; label?: string }) {
  if (!result) return <span class="result" />;
  return (
    <span class={`result ${result}`} role="img" aria-label={label} title={label}>
      <svg viewBox="0 0 12 12" aria-hidden="true">
        <path d={signs[result]} />
      </svg>
    </span>
  );
}

export function Notes({ finding }: { finding: Finding | undefined }) {
  const reason = finding?.score?.text;
  const repeats = (finding?.runs ?? 0) > 1 ? `tried ${finding?.runs} times` : undefined;
  return (
    <>
      {[...(finding?.notes ?? []), reason, repeats].filter(Boolean).map((note) => (
        <span key={note} class="note">
          {note}
        </span>
      ))}
    </>
  );
}

/** An expression, with its outcome and the values that it read if it was tested. */
export function Condition({ when, test }: { when: string; test: Test | undefined }) {
  return (
    <span class="condition">
      <code class={test && (test.holds ? "holds" : "fails")}>{when}</code>
      {test && (
        <small>
          {" "}
          {test.isPredicted ? "would be" : "is"} {String(test.holds)}
          {test.reads.length > 0 && `: ${test.reads.join(", ")}`}
        </small>
      )}
    </span>
  );
}

export function Bar({ share }: { share: number }) {
  return (
    <span class="score-bar">
      <i style={{ width: `${Math.min(share, 1) * 100}%` }} />
    </span>
  );
}
