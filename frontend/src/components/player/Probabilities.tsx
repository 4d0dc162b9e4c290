import { ArrowUp, CornerUpLeft, CornerUpRight } from "lucide-react";
import { Meter } from "@/components/ui/Meter";
import { ACTIONS } from "@/game/geometry";
import type { Move } from "@/game/types";
import { useMessages } from "@/i18n/language";

const ICONS = { L: <CornerUpLeft />, S: <ArrowUp />, R: <CornerUpRight /> };

/** How likely the policy found each move, with the one that it made marked. */
export function Probabilities({ move }: { move: Move | null }) {
  const t = useMessages();
  if (!move?.probabilities) return <p className="muted">{t.player.noProbabilities}</p>;
  return (
    <ul className="probabilities figure">
      {ACTIONS.map((action, index) => {
        const share = move.probabilities?.[index] ?? 0;
        return (
          <li key={action} aria-current={action === move.action}>
            {ICONS[action]}
            <span>{t.player.actions[action]}</span>
            <Meter share={share} />
            <span>{Math.round(share * 100)}%</span>
          </li>
        );
      })}
    </ul>
  );
}
