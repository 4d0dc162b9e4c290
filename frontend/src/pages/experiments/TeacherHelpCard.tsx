import type { Experiment } from "@/api/experiments";
import { Card } from "@/components/ui/Card";
import { useExperimentMessages } from "@/i18n/experiments";
import { useTeacherHelpWords } from "@/i18n/teacherHelp";
import { labelOf } from "./variants";

/** One line for all the variants that had the same help. */
export function TeacherHelpCard({ experiment: { variants } }: { experiment: Experiment }) {
  const t = useExperimentMessages();
  const inWords = useTeacherHelpWords();
  const labels = new Map<string, string[]>();
  for (const variant of variants) {
    const sentence = variant.teacher_help && inWords(variant.teacher_help);
    if (sentence) labels.set(sentence, [...(labels.get(sentence) ?? []), labelOf(variant, t)]);
  }
  if (labels.size === 0) return null;
  return (
    <Card title={t.teacherHelp}>
      {[...labels].map(([sentence, own]) => (
        <p key={sentence} className="breaking">
          {own.length < variants.length && <strong>{own.join("; ")} · </strong>}
          {sentence}
        </p>
      ))}
    </Card>
  );
}
