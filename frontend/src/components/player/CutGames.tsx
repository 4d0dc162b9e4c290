import { Coverage } from "@/components/ui/Meter";
import { type Messages, useMessages } from "@/i18n/language";
import { formatPercent } from "@/lib/format";

interface Game {
  coverage: number;
  end_reason?: string;
}

interface Score {
  coverage: number | null;
  games_cut?: number;
}

export function isCut({ end_reason }: Game): boolean {
  return end_reason === "step_cap";
}

/** A cut game gets no bar, which would read as a score. */
export function GameCoverage({ game }: { game: Game }) {
  const t = useMessages().cut;
  if (!isCut(game)) return <Coverage share={game.coverage} />;
  return <span className="muted figure">{t.at(formatPercent(game.coverage))}</span>;
}

/** A checkpoint's coverage, marked if the step cap cut any of the games that scored it. */
export function scoredCoverage(score: Score | null, t: Messages): string {
  const coverage = formatPercent(score?.coverage);
  return score?.games_cut ? t.cut.at(coverage) : coverage;
}

export function CutNote({ games, inset }: { games: readonly Game[]; inset?: boolean }) {
  const t = useMessages().cut;
  const count = games.filter(isCut).length;
  return count > 0 && <p className={inset ? "inset muted" : "muted"}>{t.games(count, games.length)}</p>;
}
