import { Play, Star } from "lucide-react";
import { rolloutLink } from "@/api/links";
import type { RolloutItem } from "@/api/types";
import { GameCoverage } from "@/components/player/CutGames";
import { EndingBadge } from "@/components/player/EndingBadge";
import { Badge } from "@/components/ui/Badge";
import { LinkButton } from "@/components/ui/Button";
import type { Column } from "@/components/ui/Table";
import { Time } from "@/components/ui/Time";
import type { Messages } from "@/i18n/language";
import { formatCount, formatReward, NO_VALUE } from "@/lib/format";

/** The columns that every list of rollouts has. */

export const ID_COLUMN: Column<RolloutItem> = {
  name: "rollout_id",
  cell: ({ rollout_id, is_best }) => (
    <span className="row">
      <span className="mono">{rollout_id}</span>
      {is_best && (
        <Badge tone="amber" icon={Star}>
          Best
        </Badge>
      )}
    </span>
  ),
};

export function endingColumn(t: Messages): Column<RolloutItem> {
  return {
    name: t.fields.ending,
    cell: ({ end_reason }) => (end_reason ? <EndingBadge reason={end_reason} /> : NO_VALUE),
  };
}

export function playColumn(t: Messages): Column<RolloutItem> {
  return {
    name: t.common.actions,
    unnamed: true,
    end: true,
    cell: (item) => (
      <LinkButton small icon={Play} to={rolloutLink(item)} aria-label={`${t.player.play} ${item.rollout_id}`}>
        {t.player.play}
      </LinkButton>
    ),
  };
}

export function evalColumns(t: Messages, phaseLabel: string): Column<RolloutItem>[] {
  return [
    ID_COLUMN,
    { name: "phase", cell: () => phaseLabel },
    { name: t.fields.coverage, cell: (game) => <GameCoverage game={game} /> },
    endingColumn(t),
    { name: t.fields.steps, end: true, cell: ({ steps }) => formatCount(steps) },
    { name: t.fields.length, end: true, cell: ({ length_max }) => formatCount(length_max) },
    { name: t.fields.reward, end: true, cell: ({ reward_total }) => formatReward(reward_total) },
    {
      name: t.fields.created,
      end: true,
      cell: (item) => <Time ms={item.created_at_ms} />,
    },
    playColumn(t),
  ];
}
