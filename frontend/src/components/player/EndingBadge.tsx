import { BrickWall, Hourglass, type LucideIcon, Repeat, Trophy, UtensilsCrossed } from "lucide-react";
import { Badge } from "@/components/ui/Badge";
import type { EndReason } from "@/game/types";
import { useMessages } from "@/i18n/language";

const ICONS: Record<EndReason, LucideIcon> = {
  win: Trophy,
  wall: BrickWall,
  body: Repeat,
  starved: UtensilsCrossed,
  step_cap: Hourglass,
};

export function EndingBadge({ reason, explained }: { reason: EndReason; explained?: boolean }) {
  const t = useMessages();
  return (
    <Badge tone={reason === "win" ? "teal" : "neutral"} icon={ICONS[reason]}>
      {explained ? t.player.endingExplained[reason] : t.player.ending[reason]}
    </Badge>
  );
}
