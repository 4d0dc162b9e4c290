import type { Messages } from "./language";

export function formatDuration(seconds: number, { common }: Messages): string {
  if (seconds < 120) return common.seconds(seconds.toFixed(seconds < 10 ? 1 : 0));
  return seconds < 7200
    ? common.minutes((seconds / 60).toFixed(1))
    : common.hours((seconds / 3600).toFixed(1));
}
