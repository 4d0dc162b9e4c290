import { Plus, Scale, X } from "lucide-react";
import type { FormEvent } from "react";
import { COMPARISON_NUMBERS, MOST_POLICIES } from "@/api/comparisons";
import { type Policy, TEACHER } from "@/api/policies";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { Button, IconButton } from "@/components/ui/Button";
import { Notice } from "@/components/ui/Notice";
import { TextField } from "@/components/ui/TextField";
import { useCompareMessages } from "@/i18n/compare";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { REPEATABLE } from "@/lib/secondPress";
import { letterOf } from "./Contender";
import { useDraft } from "./useDraft";

interface ChoicesProps {
  policies: Policy[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

function Choices({ policies, chosen, onChange }: ChoicesProps) {
  const t = useCompareMessages().form;
  const unchosen = policies.find(({ name }) => !chosen.includes(name))?.name ?? TEACHER;
  const full = chosen.length >= MOST_POLICIES ? t.most(MOST_POLICIES) : undefined;
  const drop = (index: number) => onChange(chosen.toSpliced(index, 1));
  const add = () => onChange([...chosen, unchosen]);
  return (
    <div className="stack tight contenders">
      {chosen.map((name, index) => (
        <div key={index} className="row">
          <PolicySelect
            label={t.policy(letterOf(index))}
            policies={policies}
            value={name}
            onChange={(other) => onChange(chosen.with(index, other))}
          />
          {chosen.length > 2 && (
            <IconButton label={t.drop(letterOf(index))} icon={X} onClick={() => drop(index)} />
          )}
        </div>
      ))}
      <Button className="compact" icon={Plus} refusal={full} {...REPEATABLE} onClick={add}>
        {t.add}
      </Button>
    </div>
  );
}

function Terms({ draft, ownSize, busy, change }: ReturnType<typeof useDraft>) {
  const t = useCompareMessages().form;
  const { numbers } = useMessages();
  return (
    <div className="stack tight">
      <div className="terms">
        {COMPARISON_NUMBERS.map((name) => (
          <TextField
            key={name}
            numeric
            label={numbers[name]}
            placeholder={name === "size" ? ownSize : undefined}
            value={draft[name]}
            onChange={(text) => change({ [name]: text })}
          />
        ))}
        <Button type="submit" tone="primary" icon={Scale} busy={busy}>
          {t.start}
        </Button>
      </div>
      <p className="muted small">{t.help}</p>
    </div>
  );
}

export function CompareForm({ policies }: { policies: Policy[] }) {
  const explain = useExplain();
  const form = useDraft(policies);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (!form.busy) form.start();
  };
  return (
    <form className="stack" onSubmit={submit} noValidate>
      <div className="compare-form">
        <Choices
          policies={policies}
          chosen={form.draft.policies}
          onChange={(chosen) => form.change({ policies: chosen })}
        />
        <Terms {...form} />
      </div>
      {form.error && <Notice tone="danger" title={explain(form.error)} />}
    </form>
  );
}
