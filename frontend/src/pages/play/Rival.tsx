import { Link } from "react-router";
import { RetryButton } from "@/components/layout/Loaded";
import { BoardView } from "@/components/player/BoardView";
import { JobMeter } from "@/components/ui/JobMeter";
import { Notice } from "@/components/ui/Notice";
import { boardAt } from "@/game/replay";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { usePlayMessages } from "@/i18n/play";
import { formatCount } from "@/lib/format";
import { VIEW } from "./OwnBoard";
import type { Race } from "./useRace";

function Waiting({ race: { failure, job, retry } }: { race: Race }) {
  const t = usePlayMessages().watch;
  const explain = useExplain();
  if (!failure) return <JobMeter job={job} doing={t.playing} />;
  return (
    <>
      <Notice tone="danger" title={t.failed}>
        {explain(failure)}
      </Notice>
      <RetryButton onRetry={retry} />
    </>
  );
}

export function RivalBoard({ race }: { race: Race }) {
  const t = usePlayMessages().race;
  const { policy, replay, step } = race;
  return (
    <figure className="rival">
      <figcaption className="breaking">
        {policy}{" "}
        {replay && <span className="muted figure">{t.length(boardAt(replay, step).body.length)}</span>}
      </figcaption>
      {replay ? (
        <BoardView replay={replay} step={step} view={VIEW} />
      ) : (
        <div className="stack tight rival-waiting">
          <Waiting race={race} />
        </div>
      )}
    </figure>
  );
}

/** Who is ahead after as many moves, and how the rival's game ends. */
export function Standing({
  race: { link, replay, step, hasOwnFood },
  length,
}: {
  race: Race;
  length: number;
}) {
  const t = usePlayMessages().race;
  const { ending } = useMessages().player;
  if (!replay) return null;
  const lead = length - boardAt(replay, step).body.length;
  const last = boardAt(replay, Infinity).body.length;
  return (
    <>
      <strong>{lead === 0 ? t.level : (lead > 0 ? t.ahead : t.behind)(Math.abs(lead))}</strong>
      <p className="muted small">
        {t.outcome(ending[replay.endReason ?? "unfinished"], formatCount(replay.moves.length), last)}
      </p>
      {hasOwnFood && <p className="muted small">{t.ownFood}</p>}
      <Link to={link}>{t.watch}</Link>
    </>
  );
}
