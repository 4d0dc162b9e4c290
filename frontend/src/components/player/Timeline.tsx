import { memo } from "react";
import { Hint } from "@/components/ui/Hint";
import { boardAt } from "@/game/replay";
import type { Replay } from "@/game/types";
import type { Playback } from "@/hooks/usePlayback";
import { useMessages } from "@/i18n/language";
import "./timeline.css";

const SAMPLES = 400;

export interface Mark {
  step: number;
  label: string;
}

export interface Span {
  from: number;
  to: number;
}

interface TimelineProps {
  playback: Playback;
  /** Each game's growth is drawn behind the slider. */
  replays: readonly Replay[];
  marks?: readonly Mark[];
  /** Stretches of steps to draw attention to. */
  spans?: readonly Span[];
}

function percentOf(step: number, lastStep: number): string {
  return `${(100 * step) / Math.max(lastStep, 1)}%`;
}

const Growth = memo(function Growth({ replays, lastStep }: { replays: readonly Replay[]; lastStep: number }) {
  const longest = Math.max(...replays.map((replay) => boardAt(replay, lastStep).body.length));
  const outline = (replay: Replay) =>
    Array.from({ length: SAMPLES + 1 }, (_, sample) => {
      const { body } = boardAt(replay, Math.floor((sample * lastStep) / SAMPLES));
      return `${sample},${(1 - body.length / longest).toFixed(3)}`;
    }).join(" ");
  return (
    <svg viewBox={`0 0 ${SAMPLES} 1`} preserveAspectRatio="none" aria-hidden>
      {replays.map((replay, index) => (
        <polygon key={index} points={`0,1 ${outline(replay)} ${SAMPLES},1`} />
      ))}
    </svg>
  );
});

const Spans = memo(function Spans({ spans, lastStep }: { spans: readonly Span[]; lastStep: number }) {
  return (
    <svg className="timeline-spans" viewBox={`0 0 ${lastStep} 1`} preserveAspectRatio="none" aria-hidden>
      <path d={spans.map(({ from, to }) => `M${from} 0H${to}V1H${from}Z`).join("")} />
    </svg>
  );
});

function MarkButton({ mark, playback }: { mark: Mark; playback: Playback }) {
  return (
    <Hint text={mark.label}>
      <button
        type="button"
        className="timeline-mark"
        style={{ left: percentOf(mark.step, playback.lastStep) }}
        aria-label={mark.label}
        onClick={() => playback.seek(mark.step)}
      />
    </Hint>
  );
}

export function Timeline({ playback, replays, marks = [], spans }: TimelineProps) {
  const t = useMessages();
  const { step, lastStep, seek } = playback;
  return (
    <div className="timeline">
      <div className="timeline-track">
        <Growth replays={replays} lastStep={lastStep} />
        <span className="timeline-ahead" style={{ left: percentOf(step, lastStep) }} />
        {spans && <Spans spans={spans} lastStep={lastStep} />}
        {marks.map((mark) => (
          <MarkButton key={mark.step} mark={mark} playback={playback} />
        ))}
      </div>
      <input
        type="range"
        aria-label={t.player.timeline}
        min={0}
        max={lastStep}
        value={step}
        onChange={({ target }) => seek(target.valueAsNumber)}
      />
    </div>
  );
}
