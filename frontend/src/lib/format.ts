export const NO_VALUE = "--";

type Maybe = number | null | undefined;

const grouped = new Intl.NumberFormat("en-US");

export function formatCount(value: Maybe): string {
  return value == null ? NO_VALUE : grouped.format(value);
}

/** Never rounds up to 100%: only a full board gets that. */
export function formatPercent(share: Maybe): string {
  if (share == null) return NO_VALUE;
  return share >= 1 ? "100%" : `${Math.min(share * 100, 99.9).toFixed(1)}%`;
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

export function formatBoard(size: number): string {
  return `${size}×${size}`;
}
