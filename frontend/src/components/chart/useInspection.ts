import { type KeyboardEvent, type PointerEvent, useState } from "react";
import { clamp } from "@/lib/numbers";
import { nearestSample, type Plot, type Sample } from "./plot";

const STRIDES: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

/** Which episode the pointer or the arrow keys are on, and the handlers that move it. */
export function useInspection(samples: readonly Sample[], plot: Plot) {
  // A pointer keeps its place on the screen while new episodes slide the curve beneath it.
  const [place, setPlace] = useState<{ x: number } | { episode: number } | null>(null);
  const episode = place && ("x" in place ? plot.episodes.scale.invert(place.x) : place.episode);
  const sample = episode === null ? undefined : nearestSample(samples, episode);
  const onKeyDown = (event: KeyboardEvent) => {
    const stride = STRIDES[event.key];
    if (event.key === "Escape") setPlace(null);
    if (stride === undefined) return;
    event.preventDefault();
    const from = sample ? samples.indexOf(sample) : samples.length;
    setPlace({ episode: samples[clamp(from + stride, 0, samples.length - 1)]?.episode ?? 0 });
  };
  const onPointerMove = ({ clientX, currentTarget }: PointerEvent) =>
    setPlace({ x: clientX - currentTarget.getBoundingClientRect().left });
  const leave = () => setPlace(null);
  return { sample, handlers: { onKeyDown, onPointerMove, onPointerLeave: leave, onBlur: leave } };
}
