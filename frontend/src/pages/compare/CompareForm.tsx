import { Plus, Scale, X } from "lucide-react";
import type { FormEvent } from "react";
import { COMPARISON_NUMBERS, MOST_POLICIES, MOVE_SECONDS } from "@/api/comparisons";
import { type Policy, TEACHER } from "@/api/policies";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { Button, IconButton } from "@/components/ui/Button";
import { Notice } from "@/components/ui/Notice";
import { TextField } from "@/components/ui/TextField";
import { useCompareMessages } from "@/i18n/compare";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { REPEATABLE } from "@/lib/secondPress";
import { ChooseMany } from "./ChooseMany";
import { letterOf } from "./Contender";
import { StartsFields } from "./StartsFields";
import { useDraft } from "./useDraft";

const FIELDS = [...COMPARISON_NUMBERS, "move_seconds"] as const;

interface ChoicesProps {
  policies: Policy[];
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

function Adders(props: ChoicesProps) {
  const t = useCompareMessages().form;
  const { policies, chosen, onChange } = props;
  const unchosen = policies.find(({ name }) => !chosen.includes(name))?.name ?? TEACHER;
  const full = chosen.length >= MOST_POLICIES ? t.most(MOST_POLICIES) : undefined;
  const add = () => onChange([...chosen, unchosen]);
  return (
    <div className="row adders">
      <Button className="compact" icon={Plus} refusal={full} {...REPEATABLE} onClick={add}>
        {t.add}
      </Button>
      <ChooseMany {...props} />
    </div>
  );
}

function Choices(props: ChoicesProps) {
  const t = useCompareMessages().form;
  const { policies, chosen, onChange } = props;
  const drop = (index: number) => onChange(chosen.toSpliced(index, 1));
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
      <Adders {...props} />
    </div>
  );
}

function Terms(form: ReturnType<typeof useDraft>) {
  const { draft, ownSize, busy, change } = form;
  const t = useCompareMessages().form;
  const { numbers } = useMessages();
  const labels = { ...numbers, move_seconds: t.seconds };
  const placeholders: Record<string, string> = { size: ownSize, move_seconds: String(MOVE_SECONDS.usual) };
  return (
    <div className="stack tight">
      <StartsFields {...form} />
      <div className="terms">
        {FIELDS.map((name) => (
          <TextField
            key={name}
            numeric={name !== "move_seconds"}
            label={labels[name]}
            placeholder={placeholders[name]}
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
    // React also hands this form the submits of the dialog inside it.
    if (event.target === event.currentTarget && !form.busy) form.start();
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
