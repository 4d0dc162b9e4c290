import { useMutation } from "@tanstack/react-query";
import { Pencil } from "lucide-react";
import { useState } from "react";
import { annotateExperiment, type Experiment } from "@/api/experiments";
import { Button } from "@/components/ui/Button";
import { Dialog } from "@/components/ui/Dialog";
import { TextField } from "@/components/ui/TextField";
import { useChangedExperiment } from "@/hooks/useExperiments";
import { useExperimentMessages } from "@/i18n/experiments";

const LONGEST_NOTE = 10_000;

export function NoteField(props: { rows: number; value: string; onChange: (note: string) => void }) {
  return <TextField prose label={useExperimentMessages().note.label} maxLength={LONGEST_NOTE} {...props} />;
}

function NoteDialog({ experiment, onClose }: { experiment: Experiment; onClose: () => void }) {
  const t = useExperimentMessages().note;
  const changed = useChangedExperiment();
  const [note, setNote] = useState(experiment.note);
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => annotateExperiment(experiment.number, note),
    onSuccess: (answer) => changed(answer, t.saved).then(onClose),
  });
  return (
    <Dialog
      title={t.edit}
      description={t.help}
      confirm={{ label: t.save, busy: isPending }}
      error={error}
      onConfirm={mutate}
      onClose={onClose}
    >
      <NoteField rows={6} value={note} onChange={setNote} />
    </Dialog>
  );
}

export function NoteButton({ experiment }: { experiment: Experiment }) {
  const t = useExperimentMessages().note;
  const [editing, setEditing] = useState(false);
  return (
    <>
      <Button className="compact" icon={Pencil} onClick={() => setEditing(true)}>
        {t.edit}
      </Button>
      {editing && <NoteDialog experiment={experiment} onClose={() => setEditing(false)} />}
    </>
  );
}
