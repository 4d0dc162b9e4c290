import { formatTime } from "@/lib/format";
import "./surfaces.css";

export function Time({ ms }: { ms: number }) {
  return <time className="time">{formatTime(ms)}</time>;
}
