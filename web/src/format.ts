import type { Field, Value } from "./protocol";

export const whole = (count: number) => count.toLocaleString("en");

/** To about three significant digits, and never rounding a whole number. */
export function number(value: number): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e15) return String(value);
  const size = Math.abs(value);
  return size >= 100 && size < 1e15 ? value.toFixed(1) : String(Number(value.toPrecision(3)));
}

export function value(item: Value): string {
  if (item === null) return "none";
  if (typeof item === "number") return number(item);
  if (typeof item === "string") return item;
  const [x, y, z] = item;
  return (y ? [x, y, z] : [x, z]).map((part) => part.toFixed(1)).join(", ");
}

export const fieldGoal = ({ goal, within }: Field) =>
  `to ${value(goal)}${within ? `, within ${number(within)}\u00a0m` : ""}`;

export function clock(seconds: number): string {
  const tenths = Math.floor(seconds * 10 + 1e-6);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export const sentence = (text: string) =>
  `${text.charAt(0).toUpperCase()}${text.slice(1)}${/[.?!\n]$/.test(text) ? "" : "."}`;

export const plural = (count: number, noun: string) =>
  `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
