import { useState } from "react";
import type { Checkpoint, RecipeName } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { Dialog } from "@/components/ui/Dialog";
import { useCheckpoints } from "@/hooks/queries";
import { useNetworks } from "@/hooks/usePolicies";
import type { StageControl } from "@/hooks/useStageControl";
import type { Messages } from "@/i18n/en";
import { useMessages } from "@/i18n/language";
import { formatPercent } from "@/lib/format";

type Inherit = keyof Messages["inherit"]["choices"];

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

function useInheritance({ from, recipe }: InheritDialogProps) {
  const t = useMessages();
  const query = useCheckpoints({ stage_id: from, phase: "ppo" });
  const policies = useNetworks();
  const [chosen, choose] = useState<Inherit>();
  const [named, setPolicy] = useState<string>();
  const other: Offer = { inherit: "other", possible: policies.length > 0, detail: t.inherit.ownRecipe };
  const offers = query.data ? [...offersOf(query.data, t), other] : [];
  const inherit = chosen ?? offers.find(({ possible }) => possible)?.inherit;
  const policy = named ?? policies[0]?.name ?? "";
  const options = inherit === "other" ? { inherit: policy } : { inherit, recipe };
  return { query, offers, inherit, choose, policies, policy, setPolicy, options };
}

export function InheritDialog(props: InheritDialogProps) {
  const { from, control, onClose } = props;
  const t = useMessages();
  const { query, offers, inherit, choose, policies, policy, setPolicy, options } = useInheritance(props);
  const [error, onError] = useState<Error>();
  return (
    <Dialog
      title={t.inherit.title}
      description={t.inherit.help(from)}
      confirm={{ label: t.controls.start_bc, busy: query.isPending || control.isBusy("start_bc") }}
      error={error}
      onConfirm={() => control.send({ action: "start_bc", options, quiet: true }, { onError })}
      onClose={onClose}
    >
      <Loaded query={query}>{() => <Offers offers={offers} value={inherit} onChange={choose} />}</Loaded>
      {inherit === "other" && (
        <PolicySelect label={t.inherit.policy} policies={policies} value={policy} onChange={setPolicy} />
      )}
    </Dialog>
  );
}
