import type { ComparisonItem } from "@/api/comparisons";
import { AssistedBadge } from "@/components/policies/AssistedBadge";
import { useMessages } from "@/i18n/language";
import { startingWeights } from "@/i18n/startingWeights";

/** Tells a comparison's policies apart, even where one name is there twice. After Z comes AA. */
export function letterOf(index: number): string {
  const last = String.fromCharCode("A".charCodeAt(0) + (index % 26));
  return index < 26 ? last : letterOf(Math.floor(index / 26) - 1) + last;
}

export function Letter({ index }: { index: number }) {
  return <span className="letter">{letterOf(index)}</span>;
}

/** `best` and `latest` move on, so such a name is shown with the episode that it stood for. */
export function Contender({ comparison, index }: { comparison: ComparisonItem; index: number }) {
  const name = comparison.policies[index] ?? "";
  const episode = /\/(best|latest)$/.test(name) ? comparison.players[index]?.episode : null;
  const start = startingWeights(episode, useMessages());
  return (
    <span className="contender">
      <Letter index={index} />
      <span>
        <strong>{name}</strong>
        {episode != null && (
          <span className="muted small">
            {" "}
            episode {episode}
            {start && ` · ${start}`}
          </span>
        )}{" "}
        {comparison.players[index]?.assisted && <AssistedBadge />}
      </span>
    </span>
  );
}
