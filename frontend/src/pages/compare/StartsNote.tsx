import { type Comparison, startsUrl } from "@/api/comparisons";
import { DownloadButton } from "@/components/ui/DownloadButton";
import { Notice } from "@/components/ui/Notice";
import { type CompareMessages, useCompareMessages } from "@/i18n/compare";
import { formatCount } from "@/lib/format";

export function nameStarts(starts: Comparison["starts"], t: CompareMessages["starts"]): string | undefined {
  if (!starts) return undefined;
  return starts.length
    ? t.ofLength(starts.length)
    : t.ofPositions(formatCount(starts.positions), starts.file);
}

/** Says where the games began, unless they had the usual start. */
export function StartsNote({ comparison: { id, starts, games } }: { comparison: Comparison }) {
  const t = useCompareMessages().starts;
  const name = nameStarts(starts, t);
  if (!name) return null;
  const positions = starts?.positions ?? 0;
  const download = positions > 0 && <DownloadButton small url={startsUrl(id)} name={t.file} />;
  return (
    <Notice tone={positions > games ? "amber" : "accent"} title={t.from(name)} action={download}>
      {positions > games && <p>{t.onlyFirst(formatCount(games))}</p>}
      {positions > 0 && <p>{t.onlyThese}</p>}
    </Notice>
  );
}
