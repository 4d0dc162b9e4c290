import { Play, Star } from "lucide-react";
import { rolloutLink } from "@/api/links";
import type { RolloutItem } from "@/api/types";
import { EndingBadge } from "@/components/player/EndingBadge";
import { Badge } from "@/components/ui/Badge";
import { LinkButton } from "@/components/ui/Button";
import type { Column } from "@/components/ui/Table";
import type { Messages } from "@/i18n/en";
import { NO_VALUE } from "@/lib/format";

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
