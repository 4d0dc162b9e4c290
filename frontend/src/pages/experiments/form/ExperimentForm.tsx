import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { type ExperimentItem, startExperiment } from "@/api/experiments";
import { experimentLink } from "@/api/links";
import { suggestedFirst } from "@/api/recipes";
import type { RecipeName } from "@/api/types";
import { Loaded } from "@/components/layout/Loaded";
import { Button, LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Notice } from "@/components/ui/Notice";
import { TextField } from "@/components/ui/TextField";
import { useRecipes, useSettings } from "@/hooks/queries";
import { useChangedExperiment, useExperiments } from "@/hooks/useExperiments";
import { useSlotRefusal } from "@/hooks/useSlotRefusal";
import { useFormMessages } from "@/i18n/experimentForm";
import { useExperimentMessages } from "@/i18n/experiments";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { NoteField } from "@/pages/experiments/NoteButton";
import { CommonFields, type FieldsProps } from "./CommonFields";
import { choiceFacts, type Draft, draftLike, emptyDraft, isSameName, planOf } from "./draft";
import { VariedFields } from "./VariedFields";
import { Workload } from "./Workload";

const LONGEST_NAME = 100;
/** No experiment has it, so the time is estimated before a name is typed, and not again at each letter. */
const UNUSED_NAME = `estimate ${Date.now()}`;

/** The server would take a name that exists as a wish to add to that experiment. */
function useIsTaken(name: string): boolean {
  return Boolean(useExperiments().data?.some((item) => isSameName(item.name, name)));
}

function Naming({ draft: { name, note }, change }: FieldsProps) {
  const t = useFormMessages();
  return (
    <>
      <TextField
        label={useExperimentMessages().name}
        placeholder={t.example}
        maxLength={LONGEST_NAME}
        problem={useIsTaken(name) ? t.faults.taken : undefined}
        value={name}
        onChange={(text) => change({ name: text })}
      />
      <NoteField rows={1} value={note} onChange={(text) => change({ note: text })} />
    </>
  );
}

function useStart() {
  const t = useFormMessages();
  const changed = useChangedExperiment();
  const navigate = useNavigate();
  return useMutation({
    mutationFn: startExperiment,
    onSuccess: async (made) => {
      await changed(made, t.started);
      await navigate(experimentLink(made.number));
    },
  });
}

function Launch({ draft }: { draft: Draft }) {
  const t = useFormMessages();
  const { common } = useMessages();
  const explain = useExplain();
  const { mutate, isPending, error } = useStart();
  const plan = planOf(draft, t);
  const misnamed = useIsTaken(draft.name) ? t.faults.taken : draft.name.trim() ? undefined : t.faults.name;
  const refusal = useSlotRefusal() ?? ("fault" in plan ? plan.fault : misnamed);
  const start = () => "request" in plan && mutate(plan.request);
  return (
    <>
      {error && <Notice tone="danger" title={explain(error)} />}
      <div className="launch row spread">
        <Workload plan={plan} name={UNUSED_NAME} />
        <div className="row">
          <LinkButton to={experimentLink()}>{common.cancel}</LinkButton>
          <Button tone="primary" icon={Play} busy={isPending} refusal={refusal} onClick={start}>
            {t.start}
          </Button>
        </div>
      </div>
    </>
  );
}

/** It is no `form`: Enter in one of so many fields must not start hours of training. */
function Fields({ first, recipes }: { first: Draft; recipes: RecipeName[] }) {
  const [draft, setDraft] = useState(first);
  const props = { draft, recipes, change: (changes: Partial<Draft>) => setDraft({ ...draft, ...changes }) };
  return (
    <>
      <div className="experiment-form">
        <Naming {...props} />
        <CommonFields {...props} />
        <VariedFields {...props} />
      </div>
      <Launch draft={draft} />
    </>
  );
}

function Filled({ like, recipes }: { like: ExperimentItem | undefined; recipes: RecipeName[] }) {
  const t = useFormMessages();
  const empty = emptyDraft(recipes[0] ?? "fast");
  return (
    <Loaded query={useSettings()}>
      {(all) => (
        <Fields
          first={like ? draftLike(like, empty, [...choiceFacts(recipes, t), ...all]) : empty}
          recipes={recipes}
        />
      )}
    </Loaded>
  );
}

export function ExperimentForm({ like }: { like: ExperimentItem | undefined }) {
  return (
    <Card title={useFormMessages().title}>
      <Loaded query={useRecipes()}>
        {(recipes) => <Filled like={like} recipes={suggestedFirst(recipes)} />}
      </Loaded>
    </Card>
  );
}
