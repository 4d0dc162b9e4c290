import { Maximize2, Worm } from "lucide-react";
import { rolloutLink } from "@/api/links";
import { phaseLabel, showcase } from "@/api/stageFacts";
import type { RolloutItem, StageDetail } from "@/api/types";
import { Showing } from "@/components/player/Showing";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Placeholder } from "@/components/ui/Placeholder";
import { useBackend } from "@/hooks/useBackend";
import { useShowcase } from "./useShowcase";
import { useMessages } from "@/i18n/language";
import { formatCount } from "@/lib/format";

const LONGEST_SHOWING_S = 15;

function Origin({ item, stage }: { item: RolloutItem; stage: StageDetail }) {
  const t = useMessages().stage;
  return (
    <span className="row muted small figure">
      {phaseLabel(stage, item.phase)} · episode {formatCount(item.episode)}
      <LinkButton small tone="quiet" icon={Maximize2} to={rolloutLink(item)} aria-label={t.openInPlayer} />
    </span>
  );
}

/** Plays the newest eval's best game, and then the next eval's: the snake can be watched as it learns. */
export function PreviewCard({ stage }: { stage: StageDetail }) {
  const { stage: t, cut } = useMessages();
  const { shown, setOver } = useShowcase(showcase(stage), useBackend().down);
  return (
    <Card title={t.preview} aside={shown && <Origin item={shown.item} stage={stage} />}>
      {shown ? (
        <Showing key={shown.key} replay={shown.replay} seconds={LONGEST_SHOWING_S} onOver={setOver} />
      ) : (
        <Placeholder icon={Worm} title={t.noPreview} />
      )}
      {shown?.replay.endReason === "step_cap" && (
        <p className="muted small">{cut.game(formatCount(shown.item.steps))}</p>
      )}
    </Card>
  );
}
