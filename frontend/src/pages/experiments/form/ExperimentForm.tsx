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
import { useMessages } from "@/i18n/language";
import { NoteField } from "@/pages/experiments/NoteButton";
import { CommonFields, type FieldsProps } from "./CommonFields";
import { choiceFacts, type Draft, draftLike, emptyDraft, nameFault, planOf } from "./draft";
import { useExplainField } from "./useExplainField";
import { VariedFields } from "./VariedFields";
import { Workload } from "./Workload";

const LONGEST_NAME = 100;
/** No experiment has it, so the time is estimated before a name is typed, and not again at each letter. */
const UNUSED_NAME = `estimate ${Date.now()}`;

function Naming({ draft: { name, note }, change, problem }: FieldsProps & { problem: string | undefined }) {
  const t = useFormMessages();
  return (
    <>
      <TextField
        label={useExperimentMessages().name}
        placeholder={t.example}
        maxLength={LONGEST_NAME}
        problem={problem}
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
  const { mutate, isPending, isSuccess, error } = useMutation({
    mutationFn: startExperiment,
    onSuccess: async (made) => {
      await changed(made, t.started);
      await navigate(experimentLink(made.number));
    },
  });
  // Until the page has left, the name and the training slot look taken: by this very experiment.
  return { mutate, error, starting: isPending || isSuccess };
}

type LaunchProps = ReturnType<typeof useStart> & { draft: Draft; problem: string | undefined };

function Launch({ draft, problem, mutate, error, starting }: LaunchProps) {
  const t = useFormMessages();
  const { common } = useMessages();
  const explain = useExplainField();
  const plan = planOf(draft, t);
  const misnamed = draft.name.trim() ? problem : t.faults.name;
  const refusal = useSlotRefusal() ?? ("fault" in plan ? plan.fault : misnamed);
  const start = () => "request" in plan && mutate(plan.request);
  return (
    <>
      {error && <Notice tone="danger" title={explain(error)} />}
      <div className="launch row spread">
        <Workload plan={plan} name={UNUSED_NAME} starting={starting} />
        <div className="row">
          <LinkButton to={experimentLink()}>{common.cancel}</LinkButton>
          <Button
            tone="primary"
            icon={Play}
            busy={starting}
            refusal={starting ? undefined : refusal}
            onClick={start}
          >
            {t.start}
          </Button>
        </div>
      </div>
    </>
  );
}

/** It is no `form`: Enter in one of so many fields must not start hours of training. */
function Fields({ first, recipes }: { first: Draft; recipes: RecipeName[] }) {
  const t = useFormMessages();
  const [draft, setDraft] = useState(first);
  const start = useStart();
  const experiments = useExperiments().data ?? [];
  const problem = start.starting ? undefined : nameFault(draft.name, experiments, t);
  const props = { draft, recipes, change: (changes: Partial<Draft>) => setDraft({ ...draft, ...changes }) };
  return (
    <>
      <div className="experiment-form">
        <Naming {...props} problem={problem} />
        <CommonFields {...props} />
        <VariedFields {...props} />
      </div>
      <Launch {...start} draft={draft} problem={problem} />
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
