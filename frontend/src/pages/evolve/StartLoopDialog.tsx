import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ChangeEvent, useId, useState } from "react";
import { useNavigate } from "react-router";
import { ApiError } from "@/api/client";
import { fetchBestCheckpoints, loopLink, startLoop } from "@/api/evolve";
import { Dialog } from "@/components/ui/Dialog";
import { Notice } from "@/components/ui/Notice";
import { Segmented } from "@/components/ui/Segmented";
import { Select } from "@/components/ui/Select";
import { useLoopRuns } from "@/hooks/useLoopRuns";
import { useLoopMessages } from "@/i18n/evolve";
import { useExplain } from "@/i18n/explain";
import { parseWhole } from "@/lib/numbers";
import "./evolve.css";

const KINDS = ["policy", "env"] as const;
const EXAMPLE = "rl_loop:\n  training:\n    max_episodes: 2000";

interface Form {
  kind: (typeof KINDS)[number];
  policy: string;
  env: string;
  seed: string;
  config: string;
}

interface FieldsProps {
  form: Form;
  policies: string[];
  change: (changes: Partial<Form>) => void;
}

/** Each phase's best and latest, and then the results of earlier runs. */
function usePolicies(): string[] {
  const best = useQuery({ queryKey: ["checkpoints", "best"], queryFn: fetchBestCheckpoints });
  const phases = (best.data ?? []).filter((it) => it.available).map((it) => `${it.stage_id}/${it.phase}`);
  const evolved = (useLoopRuns().data ?? []).filter((run) => run.policy && run.stats?.best_episode);
  return [
    ...phases.flatMap((phase) => [`${phase}/best`, `${phase}/latest`]),
    ...evolved.map(({ run }) => `evolve/${run}/best`),
  ];
}

function useStart() {
  const t = useLoopMessages();
  const client = useQueryClient();
  const navigate = useNavigate();
  return useMutation({
    mutationFn: async (form: Form) => {
      const seed = parseWhole(form.seed.normalize("NFKC").trim());
      if (seed === null) throw new ApiError("", t.badSeed);
      return startLoop({ [form.kind]: form[form.kind], seed, config: form.config });
    },
    onSuccess: ({ run }) => {
      void client.invalidateQueries({ queryKey: ["evolve"] });
      void navigate(loopLink(run));
    },
  });
}

function TextField({
  label,
  name,
  form,
  change,
}: FieldsProps & { label: string; name: "env" | "seed" | "config" }) {
  const id = useId();
  const onChange = ({ target }: ChangeEvent<{ value: string }>) => change({ [name]: target.value });
  const shared = { id, value: form[name], onChange, spellCheck: false, autoComplete: "off" };
  return (
    <div className="stack tight">
      <label htmlFor={id}>{label}</label>
      {name === "config" ? (
        <textarea className="text-input mono loop-config" rows={5} placeholder={EXAMPLE} {...shared} />
      ) : (
        <input className="text-input" {...shared} />
      )}
    </div>
  );
}

function Source(props: FieldsProps) {
  const t = useLoopMessages();
  const { form, policies, change } = props;
  if (form.kind === "env") return <TextField label={t.fields.source} name="env" {...props} />;
  if (policies.length === 0) return <p className="muted">{t.noCheckpoint}</p>;
  return (
    <Select
      label={t.fields.source}
      options={policies}
      value={form.policy}
      onChange={(policy) => change({ policy })}
    />
  );
}

function Fields(props: FieldsProps) {
  const t = useLoopMessages();
  return (
    <>
      <div className="row">
        <Segmented
          label={t.kind}
          options={KINDS}
          value={props.form.kind}
          onChange={(kind) => props.change({ kind })}
          nameOf={(kind) => t.kinds[kind]}
        />
      </div>
      <Source {...props} />
      <TextField label={t.fields.seed} name="seed" {...props} />
      <TextField label={t.settings} name="config" {...props} />
    </>
  );
}

export function StartLoopDialog({ onClose }: { onClose: () => void }) {
  const t = useLoopMessages();
  const explain = useExplain();
  const policies = usePolicies();
  const [changes, setChanges] = useState<Partial<Form>>({});
  const form: Form = {
    kind: "policy",
    policy: policies[0] ?? "",
    env: "Taxi",
    seed: "0",
    config: "",
    ...changes,
  };
  const { mutate, isPending, error } = useStart();
  const refusal = form.kind === "policy" && !form.policy ? t.noCheckpoint : undefined;
  return (
    <Dialog
      title={t.start}
      description={t.startHelp}
      confirm={{ label: t.start, busy: isPending, refusal }}
      onConfirm={() => mutate(form)}
      onClose={onClose}
    >
      <Fields form={form} policies={policies} change={(more) => setChanges({ ...changes, ...more })} />
      {error && <Notice tone="danger" title={explain(error)} />}
    </Dialog>
  );
}
