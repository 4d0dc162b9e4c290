export const NO_VALUE = "--";

type Maybe = number | null | undefined;

const grouped = new Intl.NumberFormat("en-US");
const tenths = { minimumFractionDigits: 1, maximumFractionDigits: 1 };

export const formatTenths = new Intl.NumberFormat("en-US", tenths).format;
export const formatDifference = new Intl.NumberFormat("en-US", { ...tenths, signDisplay: "exceptZero" })
  .format;

export function formatCount(value: Maybe): string {
  return value == null ? NO_VALUE : grouped.format(value);
}

/** Never rounds up to 100%: only a full board gets that. */
export function formatPercent(share: Maybe): string {
  if (share == null) return NO_VALUE;
  return share >= 1 ? "100%" : `${Math.min(share * 100, 99.9).toFixed(1)}%`;
}

/** A difference of two shares, in percentage points. */
export function formatPoints(share: number): string {
  return formatDifference(share * 100);
}

export function formatReward(value: Maybe, decimals = 2): string {
  if (value == null) return NO_VALUE;
  const digits = Math.abs(value).toFixed(decimals);
  if (Number(digits) === 0) return digits;
  return (value < 0 ? "-" : "+") + digits;
}

/** Four significant digits, whatever the magnitude. */
export function formatMetric(value: number): string {
  if (value !== 0 && Math.abs(value) < 1e-4) return Number(value.toPrecision(3)).toExponential();
  return Math.abs(value) >= 1000 ? grouped.format(Math.round(value)) : String(Number(value.toPrecision(4)));
}

/** Local time, in the one order that reads the same in both languages. */
export function formatTime(ms: Maybe): string {
  if (!ms) return NO_VALUE;
  const local = new Date(ms - new Date(ms).getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace("T", " ");
}

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

/** In powers of 1,000, and to two digits: such a size is an estimate. */
export function formatBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(2));
  const power = Math.max(
    BYTE_UNITS.findLastIndex((_, index) => rounded >= 1000 ** index),
    0,
  );
  return `${rounded / 1000 ** power} ${BYTE_UNITS[power]}`;
}

export function formatBoard(size: number): string {
  return `${size}×${size}`;
}

export function formatRounded(value: Maybe): string {
  return formatCount(value == null ? null : Math.round(value));
}

export function formatWins({ wins, games }: { wins?: Maybe; games?: Maybe }): string {
  return games ? `${wins ?? 0}/${games}` : NO_VALUE;
}

/** The first few, and how many more there are. */
export function listSome(names: readonly string[], most: number, between: string): string {
  return names.slice(0, most).join(between) + (names.length > most ? ` +${names.length - most}` : "");
}

export function formatInterval(
  interval: readonly number[] | null,
  format: (value: number) => string,
): string | undefined {
  return interval ? `[${interval.map((end) => format(end)).join(", ")}]` : undefined;
}
