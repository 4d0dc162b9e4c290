import { Check, Star, X } from "lucide-react";
import type { Standing } from "./thoughts";
import "./insight.css";

const ICONS = { best: <Star />, guess: <Star />, safe: <Check />, unsafe: <X /> };

export function StandingMark({ standing }: { standing: Standing }) {
  return <span className={`standing-mark ${standing}`}>{ICONS[standing]}</span>;
}
