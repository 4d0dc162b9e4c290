import {
  BrickWall,
  Bug,
  Hourglass,
  type LucideIcon,
  Repeat,
  Scissors,
  Trophy,
  UtensilsCrossed,
} from "lucide-react";
import type { RolloutItem } from "@/api/types";
import { Badge } from "@/components/ui/Badge";
import { useMessages } from "@/i18n/language";

type Ending = NonNullable<RolloutItem["end_reason"]>;

const ICONS: Partial<Record<Ending, LucideIcon>> = {
  win: Trophy,
  wall: BrickWall,
  body: Repeat,
  starved: UtensilsCrossed,
  step_cap: Scissors,
  unfinished: Hourglass,
};

export function EndingBadge({ reason, explained }: { reason: Ending; explained?: boolean }) {
  const t = useMessages();
  return (
    <Badge tone={reason === "win" ? "teal" : "neutral"} icon={ICONS[reason] ?? Bug}>
      {explained ? t.player.endingExplained[reason] : t.player.ending[reason]}
    </Badge>
  );
}
