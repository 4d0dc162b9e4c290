import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";

/** Names the episodes that a failure lost. They came straight after the last one that was saved. */
export function LostEpisodes({ saved, lost }: { saved: number; lost: number }) {
  const t = useMessages().training;
  if (lost === 0) return null;
  const [first, last] = [formatCount(saved + 1), formatCount(saved + lost)];
  return <p>{lost === 1 ? t.lostEpisode(first) : t.lostEpisodes(first, last)}</p>;
}
