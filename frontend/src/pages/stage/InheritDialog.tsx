import { useState } from "react";
import type { Checkpoint, Inherit, RecipeName } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { Dialog } from "@/components/ui/Dialog";
import { Notice } from "@/components/ui/Notice";
import { useCheckpoints } from "@/hooks/queries";
import type { StageControl } from "@/hooks/useStageControl";
import type { Messages } from "@/i18n/en";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { formatPercent } from "@/lib/format";

interface Offer {
  inherit: Inherit;
  possible: boolean;
  detail: string;
}

function offersOf(checkpoints: readonly Checkpoint[], t: Messages): Offer[] {
  const newestFirst = checkpoints.toSorted((one, other) => other.episode - one.episode);
  const inherited = (["best", "latest"] as const).map((inherit) => {
    const found = newestFirst.find(({ type }) => type === inherit);
    if (!found?.available) return { inherit, possible: false, detail: t.inherit.absent };
    const detail = `Stage ${found.stage_id} · PPO · ${found.id} · ${t.fields.coverage} ${formatPercent(found.coverage)}`;
    return { inherit, possible: true, detail };
  });
  return [...inherited, { inherit: "none", possible: true, detail: t.inherit.fresh }];
}

function Offers({
  offers,
  value,
  onChange,
}: {
  offers: Offer[];
  value?: Inherit;
  onChange: (one: Inherit) => void;
}) {
  const t = useMessages().inherit;
  return (
    <div className="stack tight" role="radiogroup" aria-label={t.title}>
      {offers.map(({ inherit, possible, detail }) => (
        <label key={inherit} className="offer">
          <input
            type="radio"
            name="inherit"
            checked={inherit === value}
            disabled={!possible}
            onChange={() => onChange(inherit)}
          />
          <strong>{t.choices[inherit]}</strong>
          <span className="muted small">{detail}</span>
        </label>
      ))}
    </div>
  );
}

interface InheritDialogProps {
  /** The previous stage. */
  from: number;
  recipe: RecipeName | undefined;
  control: StageControl;
  onClose: () => void;
}

export function InheritDialog({ from, recipe, control, onClose }: InheritDialogProps) {
  const t = useMessages();
  const explain = useExplain();
  const query = useCheckpoints({ stage_id: from, phase: "ppo" });
  const [chosen, choose] = useState<Inherit>();
  const [error, onError] = useState<Error>();
  const offers = query.data ? offersOf(query.data, t) : [];
  const inherit = chosen ?? offers.find(({ possible }) => possible)?.inherit;
  return (
    <Dialog
      title={t.inherit.title}
      description={t.inherit.help(from)}
      confirm={{ label: t.controls.start_bc, busy: query.isPending || control.isBusy("start_bc") }}
      onConfirm={() =>
        control.send({ action: "start_bc", options: { inherit, recipe }, quiet: true }, { onError })
      }
      onClose={onClose}
    >
      <Loaded query={query}>{() => <Offers offers={offers} value={inherit} onChange={choose} />}</Loaded>
      {error && (
        <Notice tone="danger" title={t.controls.failed.start_bc}>
          {explain(error)}
        </Notice>
      )}
    </Dialog>
  );
}
