import type { SettingFacts } from "@/api/settings";
import { useSettingMessages } from "@/i18n/settings";

/** A meaning has its code between backticks. */
export function Meaning({ facts }: { facts: SettingFacts }) {
  const parts = useSettingMessages().meaning(facts.meaning).split("`");
  return parts.map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part));
}
