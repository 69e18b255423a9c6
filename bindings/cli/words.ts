// How the reports and messages write numbers and users' text.
import { formatCount } from "../internal.js";

/** Control characters are spelt out, so that a cell cannot move the cursor or restyle a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** To `digits` significant digits, but never rounding away digits before the point. */
export function formatNumber(value: number, digits = 6): string {
  const isLarge = Math.abs(value) >= 10 ** digits && Number.isSafeInteger(Math.round(value));
  return String(isLarge ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** The first few items, and how many more there are. */
export function listOf(items: readonly string[], most = 12): string {
  const more = items.length > most ? ` and ${formatCount(items.length - most)} more` : "";
  return items.slice(0, most).join(", ") + more;
}

/** With about three digits of the range's width. A side may be open. */
export function formatRange(low: number, high: number): string {
  if (high === Infinity) return `${formatNumber(low, 4)} or more`;
  if (low === -Infinity) return `up to ${formatNumber(high, 4)}`;
  if (low === high) return formatNumber(low);
  const format = (value: number): string => {
    const finer = Math.round(Math.log10(Math.abs(value) / (high - low)));
    return String(Number(value.toPrecision(3 + Math.min(Math.max(finer, 0), 12))));
  };
  return `${format(low)} to ${format(high)}`;
}

/** In milliseconds, the longest first. */
export const DURATIONS = {
  year: 365.25 * 86_400_000,
  month: (365.25 / 12) * 86_400_000,
  week: 7 * 86_400_000,
  day: 86_400_000,
  hour: 3_600_000,
  minute: 60_000,
  second: 1000,
  millisecond: 1,
};

/** In the longest unit that it about fills. Months and years vary in length. */
export function formatDuration(milliseconds: number): string {
  const units = Object.entries(DURATIONS);
  const [unit, length] =
    units.find(([, one]) => milliseconds > 0.98 * one) ?? units[units.length - 1];
  const count = milliseconds / length;
  const text = Math.abs(count - 1) < 0.02 ? "1" : formatNumber(count, 3);
  return `${text} ${unit}${text === "1" ? "" : "s"}`;
}
