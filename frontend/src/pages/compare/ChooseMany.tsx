import { ListChecks } from "lucide-react";
import { useState } from "react";
import { MOST_POLICIES } from "@/api/comparisons";
import type { Policy } from "@/api/policies";
import { usePolicyWords } from "@/components/policies/usePolicyWords";
import { Button } from "@/components/ui/Button";
import { Dialog } from "@/components/ui/Dialog";
import { TextField } from "@/components/ui/TextField";
import { useCompareMessages } from "@/i18n/compare";

interface TicksProps {
  policies: readonly Policy[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** A box that stands for all of `policies`. */
function Tick({ policies, chosen, onChange, label }: TicksProps & { label: string }) {
  const names = policies.map(({ name }) => name);
  const all = names.every((name) => chosen.includes(name));
  const toggle = () =>
    onChange(all ? chosen.filter((name) => !names.includes(name)) : [...new Set([...chosen, ...names])]);
  return (
    <label>
      <input type="checkbox" checked={all} onChange={toggle} />
      {label}
    </label>
  );
}

function Ticks({ policies, ...choice }: TicksProps) {
  const t = useCompareMessages().many;
  const { describe, headingOf } = usePolicyWords();
  const groups = [...new Set(policies.map(headingOf))].map((heading) => {
    const members = policies.filter((policy) => headingOf(policy) === heading);
    return (
      <fieldset key={heading}>
        <legend>
          <Tick {...choice} policies={members} label={heading} />
        </legend>
        {members.map((policy) => (
          <Tick key={policy.name} {...choice} policies={[policy]} label={describe(policy)} />
        ))}
      </fieldset>
    );
  });
  return <div className="policy-ticks">{groups.length > 0 ? groups : <p className="muted">{t.none}</p>}</div>;
}

function ManyDialog({ policies, chosen, onChange, onClose }: TicksProps & { onClose: () => void }) {
  const { many: t, form } = useCompareMessages();
  const { describe } = usePolicyWords();
  // A name that is not listed has no box to untick.
  const [ticked, setTicked] = useState(() =>
    policies.map(({ name }) => name).filter((name) => chosen.includes(name)),
  );
  const [sought, setSought] = useState("");
  const found = policies.filter((it) =>
    `${it.name} ${describe(it)}`.toLowerCase().includes(sought.trim().toLowerCase()),
  );
  const tooMany = ticked.length > MOST_POLICIES ? form.most(MOST_POLICIES) : undefined;
  const confirm = { label: t.confirm(ticked.length), refusal: ticked.length < 2 ? t.least : tooMany };
  const done = () => {
    onChange(ticked);
    onClose();
  };
  return (
    <Dialog title={t.title} description={t.help} confirm={confirm} onConfirm={done} onClose={onClose}>
      <TextField label={t.find} value={sought} onChange={setSought} problem={tooMany} />
      <Ticks policies={found} chosen={ticked} onChange={setTicked} />
    </Dialog>
  );
}

export function ChooseMany(props: TicksProps) {
  const t = useCompareMessages().many;
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button className="compact" icon={ListChecks} onClick={() => setAsking(true)}>
        {t.title}
      </Button>
      {asking && <ManyDialog {...props} onClose={() => setAsking(false)} />}
    </>
  );
}
