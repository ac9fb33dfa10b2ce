// The server's errors and warnings, as places in a text.

import type { Problem } from "../protocol";

export interface Mark {
  severity: "error" | "warning";
  message: string;
  /** Undefined if it has no place in this text. */
  from?: number;
}

/** The message without the file's name and the copy of its line, which the editor shows anyway. */
export function causeOf({ message, line, column }: Problem): string {
  const place = `:${line}:${column}: `;
  return (
    (line ? message.slice(message.indexOf(place) + place.length) : message).split("\n")[0] ?? ""
  );
}

/** The server's columns count code points. */
function offsetOf(text: string, line: number, column: number): number {
  const lines = text.split("\n", line);
  const start = lines.slice(0, -1).reduce((sum, { length }) => sum + length + 1, 0);
  return start + [...(lines.at(-1) ?? "")].slice(0, column - 1).join("").length;
}

export const errorMark = (text: string, problem: Problem): Mark => ({
  severity: "error",
  message: causeOf(problem),
  from: problem.line ? offsetOf(text, problem.line, problem.column) : undefined,
});

/** Those that are about the file `source`. A long path is shortened at its start. */
export function warningMarks(text: string, source: string, warnings: string[]): Mark[] {
  return [...new Set(warnings)].flatMap((warning) => {
    const [, file, line, column, message] =
      warning.match(/^(.*?):(\d+):(\d+): warning: (.*)/) ?? [];
    if (!file || !message) return [];
    if (file !== source && !(file.startsWith("...") && source.endsWith(file.slice(3)))) return [];
    return { severity: "warning", message, from: offsetOf(text, Number(line), Number(column)) };
  });
}
