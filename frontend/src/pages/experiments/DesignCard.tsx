import { CopyPlus } from "lucide-react";
import type { Experiment } from "@/api/experiments";
import { newExperimentLink } from "@/api/links";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Command } from "@/components/ui/Command";
import { Fact, Facts } from "@/components/ui/Facts";
import { useFormMessages } from "@/i18n/experimentForm";
import { useExperimentMessages } from "@/i18n/experiments";
import { useMessages } from "@/i18n/language";
import { formatBoard, formatCount, formatTime } from "@/lib/format";
import { STANDALONE } from "@/lib/standalone";
import { NoteButton } from "./NoteButton";

function assignments(values: Record<string, unknown>): string {
  return Object.entries(values)
    .map(([key, value]) => `${key}=${[value].flat().join(", ")}`)
    .join("; ");
}

/** Each fact's name and value. One with no value is left out. */
function useFacts({ design, vary, search, seeds, jobs, variants, created_at_ms }: Experiment) {
  const t = useFormMessages();
  const { controls, numbers, fields } = useMessages();
  if (!design) return [];
  const inherits = new Map(Object.entries({ ...t.inherits, "": t.fresh }));
  const inherit = design.inherit ?? "";
  return [
    [t.boards, design.sizes.map(formatBoard).join(", ")],
    [controls.recipe, [...new Set(variants.map(({ recipe }) => recipe))].join(", ") || design.recipe],
    [t.phase, !vary.phase && t.phases[design.phase ?? "both"]],
    [t.inherit, !vary.inherit && (inherits.get(inherit) ?? inherit)],
    [numbers.rounds, design.rounds === null ? t.budget : formatCount(design.rounds)],
    [numbers.scoringGames, formatCount(design.games)],
    [t.seeds, seeds.join(", ")],
    [numbers.jobs, String(jobs)],
    [t.varying, assignments(search?.over ?? vary)],
    [t.modes.search, search && t.count.search(search.trials, 2 * search.confirm_seeds)],
    [t.fixed, assignments(design.settings)],
    [fields.created, formatTime(created_at_ms)],
  ] as const;
}

export function DesignCard({ experiment }: { experiment: Experiment }) {
  const t = useExperimentMessages();
  const facts = useFacts(experiment).filter(([, value]) => value);
  const aside = (
    <div className="row">
      <NoteButton experiment={experiment} />
      <LinkButton small icon={CopyPlus} to={newExperimentLink(experiment.number)}>
        {t.controls.like}
      </LinkButton>
    </div>
  );
  return (
    <Card title={t.design.title} aside={!STANDALONE && aside}>
      <div className="stack design">
        {experiment.note && <p className="note">{experiment.note}</p>}
        <Facts>
          {facts.map(([name, value]) => (
            <Fact key={name} name={name}>
              {value}
            </Fact>
          ))}
        </Facts>
        {!STANDALONE && <Command label={t.design.tensorboard}>{experiment.tensorboard_command}</Command>}
      </div>
    </Card>
  );
}
