import type { TeacherHelp } from "@/api/types";
import { Notice } from "@/components/ui/Notice";
import { useMessages } from "@/i18n/language";
import { useTeacherHelpWords } from "@/i18n/teacherHelp";

export function TeacherHelpLine({ help }: { help: readonly TeacherHelp[] | null }) {
  const inWords = useTeacherHelpWords();
  return help && <p className="small">{inWords(help)}</p>;
}

export function ChangedPlugIns({ names }: { names: readonly string[] }) {
  const t = useMessages().plugIns;
  if (names.length === 0) return null;
  return (
    <Notice tone="amber" title={t.changed(names.join(", "))}>
      {t.changedHelp}
    </Notice>
  );
}
