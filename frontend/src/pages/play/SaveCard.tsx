import { Save } from "lucide-react";
import type { FormEvent } from "react";
import { Link } from "react-router";
import { ApiError } from "@/api/client";
import { demosLink } from "@/api/demos";
import { Button } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Notice } from "@/components/ui/Notice";
import { Select } from "@/components/ui/Select";
import { TextField } from "@/components/ui/TextField";
import { useExplain } from "@/i18n/explain";
import { usePlayMessages } from "@/i18n/play";
import { releaseKeys } from "./GameCard";
import { unsavedSteps } from "./games";
import type { Saving } from "./useSaving";
import type { Table } from "./useTable";

function Failed({ error }: { error: Error }) {
  const t = usePlayMessages().save;
  const explain = useExplain();
  // These reasons' usual wording is about experiments and comparisons.
  const own: Record<string, string> = { bad_name: t.badName, sizes_differ: t.otherSize };
  return (
    <Notice tone="danger" title={t.failed}>
      {(error instanceof ApiError && own[error.reason]) || explain(error)}
    </Notice>
  );
}

function SetFields({ saving: { typed, type, set, fitting, misfit } }: { saving: Saving }) {
  const t = usePlayMessages().save;
  const listed = set && !misfit ? set.name : "";
  const options = ["", ...fitting.map(({ name }) => name)];
  return (
    <>
      {fitting.length > 0 && (
        <Select
          label={t.set}
          options={options}
          value={listed}
          onChange={type}
          nameOf={(it) => it || t.newSet}
        />
      )}
      <TextField
        label={t.name}
        value={typed}
        onChange={type}
        placeholder={t.example}
        maxLength={64}
        problem={misfit}
      />
    </>
  );
}

export function SaveCard({ table: { game }, saving }: { table: Table; saving: Saving }) {
  const t = usePlayMessages().save;
  const { set, save, busy, error } = saving;
  const refusal = unsavedSteps(game) === 0 ? t.nothing : saving.refusal;
  const submit = (event: FormEvent) => {
    event.preventDefault();
    if (refusal || busy) return;
    save([game]);
    releaseKeys();
  };
  return (
    <Card title={t.title} aside={set && <Link to={demosLink(set.name)}>{t.open(set.game_count)}</Link>}>
      <form className="stack tight" onSubmit={submit} noValidate>
        <SetFields saving={saving} />
        <Button type="submit" tone="primary" icon={Save} busy={busy} refusal={refusal}>
          {t.button}
        </Button>
      </form>
      {game.stretches.length > 1 && <p className="muted small">{t.stretches}</p>}
      {error && <Failed error={error} />}
    </Card>
  );
}
