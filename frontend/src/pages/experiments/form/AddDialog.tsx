import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Experiment, startExperiment } from "@/api/experiments";
import { readWhole } from "@/api/ranges";
import { suggestedFirst } from "@/api/recipes";
import { readRow, type Row } from "@/api/settings";
import { Loaded } from "@/components/layout/Loaded";
import { SettingRow } from "@/components/settings/SettingRow";
import { Dialog } from "@/components/ui/Dialog";
import { WholeField } from "@/components/ui/WholeField";
import { useRecipes, useSettings } from "@/hooks/queries";
import { useChangedExperiment } from "@/hooks/useExperiments";
import { useSlotRefusal } from "@/hooks/useSlotRefusal";
import { type FormMessages, useFormMessages } from "@/i18n/experimentForm";
import { choiceFacts, type Plan, planGrid, planSearch, readSeeds, rowsOf } from "./draft";
import { SeedsField } from "./VariedFields";
import { useExplainField } from "./useExplainField";
import { Workload } from "./Workload";

interface Addition {
  seeds: string;
  trials: string;
  jobs: string;
  grid: Row[];
}

/** Nothing can be taken away, so what the experiment has is counted even if it was deleted from a field. */
function planAddition(experiment: Experiment, typed: Addition, t: FormMessages): Plan {
  const { name, search, seeds, vary } = experiment;
  const [jobs, trials] = [readWhole("jobs", typed.jobs), readWhole("trials", typed.trials)];
  if (!jobs || !trials || !readSeeds(typed.seeds)) return { fault: t.faults.fields };
  if (search && trials <= search.trials) return { fault: t.faults.fewer(search.trials) };
  if (search) return planSearch({ name, jobs }, trials, search.confirm_seeds, t);
  if (typed.grid.some((row) => "fault" in readRow(row, "list"))) return { fault: t.faults.fields };
  const grid = typed.grid.map(({ facts, text }) => ({ facts, text: `${vary[facts.key]},${text}` }));
  const plan = planGrid({ name, jobs }, { seeds: `${seeds},${typed.seeds}`, grid }, t);
  return "trials" in plan && plan.trials <= experiment.trial_count ? { fault: t.faults.nothingNew } : plan;
}

function useAddition(experiment: Experiment) {
  const t = useFormMessages();
  const [settings, recipes] = [useSettings(), useRecipes().data];
  const [changes, setChanges] = useState<Partial<Addition>>({});
  const catalogue = [...choiceFacts(recipes ? suggestedFirst(recipes) : [], t), ...(settings.data ?? [])];
  const typed: Addition = {
    seeds: experiment.seeds.join(", "),
    trials: String(experiment.search?.trials ?? 1),
    jobs: String(experiment.jobs),
    grid: settings.data && recipes ? rowsOf(experiment.vary, catalogue) : [],
    ...changes,
  };
  const change = (more: Partial<Addition>) => setChanges({ ...changes, ...more });
  return { settings, typed, change, plan: planAddition(experiment, typed, t) };
}

function GridFields({ settings, typed: { seeds, grid }, change }: ReturnType<typeof useAddition>) {
  const rows = grid.map((row, index) => (
    <SettingRow
      key={row.facts.key}
      row={row}
      form="list"
      onChange={(text) => change({ grid: grid.with(index, { ...row, text }) })}
    />
  ));
  return (
    <>
      <SeedsField value={seeds} onChange={(text) => change({ seeds: text })} />
      <Loaded query={settings}>{() => rows}</Loaded>
    </>
  );
}

function useConfirmation(plan: Plan, onClose: () => void) {
  const t = useFormMessages().more;
  const changed = useChangedExperiment();
  const explain = useExplainField();
  const { mutate, isPending, error } = useMutation({
    mutationFn: startExperiment,
    onSuccess: (answer) => changed(answer, t.done).then(onClose),
  });
  const refusal = useSlotRefusal() ?? ("fault" in plan ? plan.fault : undefined);
  const onConfirm = () => "request" in plan && mutate(plan.request);
  const confirm = { label: t.confirm, busy: isPending, refusal: isPending ? undefined : refusal };
  return { confirm, error: error && new Error(explain(error)), onConfirm, onClose };
}

export function AddDialog(props: { experiment: Experiment; onClose: () => void }) {
  const t = useFormMessages();
  // As it was at the opening: once it has the addition, that would look like nothing new.
  const [experiment] = useState(props.experiment);
  const addition = useAddition(experiment);
  const { typed, change, plan } = addition;
  const confirmation = useConfirmation(plan, props.onClose);
  const mode = experiment.search ? "search" : "grid";
  return (
    <Dialog title={t.more[mode]} description={t.more.help} {...confirmation}>
      {mode === "grid" && <GridFields {...addition} />}
      {mode === "search" && (
        <WholeField field="trials" value={typed.trials} onChange={(trials) => change({ trials })} />
      )}
      <WholeField field="jobs" help={t.jobsHelp} value={typed.jobs} onChange={(jobs) => change({ jobs })} />
      <Workload plan={plan} name={experiment.name} starting={confirmation.confirm.busy} />
    </Dialog>
  );
}
