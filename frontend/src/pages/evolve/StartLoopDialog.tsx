import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { useNavigate } from "react-router";
import { loopLink, startLoop } from "@/api/evolve";
import { ownBest, type Policy } from "@/api/policies";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { Dialog } from "@/components/ui/Dialog";
import { Segmented } from "@/components/ui/Segmented";
import { TextField } from "@/components/ui/TextField";
import { useNetworks } from "@/hooks/usePolicies";
import { useWholeReader } from "@/hooks/useWholeReader";
import { useLoopMessages } from "@/i18n/evolve";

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
  policies: Policy[];
  change: (changes: Partial<Form>) => void;
}

function useStart() {
  const read = useWholeReader();
  const client = useQueryClient();
  const navigate = useNavigate();
  return useMutation({
    mutationFn: async (form: Form) =>
      startLoop({ [form.kind]: form[form.kind], seed: read("seed", form.seed), config: form.config }),
    onSuccess: ({ run }) => {
      void client.invalidateQueries({ queryKey: ["evolve"] });
      void navigate(loopLink(run));
    },
  });
}

function Source(props: FieldsProps) {
  const t = useLoopMessages();
  const { form, policies, change } = props;
  if (form.kind === "env")
    return <TextField label={t.fields.source} value={form.env} onChange={(env) => change({ env })} />;
  if (policies.length === 0) return <p className="muted">{t.noCheckpoint}</p>;
  return (
    <PolicySelect
      label={t.fields.source}
      policies={policies}
      value={form.policy}
      onChange={(policy) => change({ policy })}
    />
  );
}

function Fields(props: FieldsProps) {
  const { form, change } = props;
  const t = useLoopMessages();
  return (
    <>
      <div className="row">
        <Segmented
          label={t.kind}
          options={KINDS}
          value={form.kind}
          onChange={(kind) => change({ kind })}
          nameOf={(kind) => t.kinds[kind]}
        />
      </div>
      <Source {...props} />
      <TextField numeric label={t.fields.seed} value={form.seed} onChange={(seed) => change({ seed })} />
      <TextField
        label={t.settings}
        rows={5}
        placeholder={EXAMPLE}
        value={form.config}
        onChange={(config) => change({ config })}
      />
    </>
  );
}

export function StartLoopDialog({ onClose }: { onClose: () => void }) {
  const t = useLoopMessages();
  const policies = useNetworks();
  const [changes, setChanges] = useState<Partial<Form>>({});
  const form: Form = {
    kind: "policy",
    policy: ownBest(policies)?.name ?? "",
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
      error={error}
      onConfirm={() => mutate(form)}
      onClose={onClose}
    >
      <Fields form={form} policies={policies} change={(more) => setChanges({ ...changes, ...more })} />
    </Dialog>
  );
}
