import { X } from "lucide-react";
import { type KeyboardEvent, useState } from "react";
import type { SettingFacts } from "@/api/settings";
import { IconButton } from "@/components/ui/Button";
import { TextField } from "@/components/ui/TextField";
import { useMessages } from "@/i18n/language";
import { type SettingMessages, useSettingMessages } from "@/i18n/settings";
import { Meaning } from "./Meaning";

interface SettingPickerProps {
  offered: readonly SettingFacts[];
  onPick: (facts: SettingFacts) => void;
  onClose: () => void;
}

/** Those whose name matches come first, since Enter takes the first. */
function matching(offered: readonly SettingFacts[], typed: string, t: SettingMessages): SettingFacts[] {
  const words = typed.normalize("NFKC").toLowerCase().split(/\s+/);
  const has = (text: string) => words.every((word) => text.normalize("NFKC").toLowerCase().includes(word));
  const named = offered.filter(({ key }) => has(key));
  const meant = offered.filter(({ key, meaning }) => has(`${key} ${meaning} ${t.meaning(meaning)}`));
  return [...new Set([...named, ...meant])];
}

function Matches({ offered, onPick }: Omit<SettingPickerProps, "onClose">) {
  const t = useSettingMessages();
  if (offered.length === 0) return <p className="muted">{t.noMatch}</p>;
  return (
    <ul>
      {offered.map((facts) => (
        <li key={facts.key}>
          <button type="button" onClick={() => onPick(facts)}>
            <strong className="mono">{facts.key}</strong>{" "}
            <span className="muted small">
              <Meaning facts={facts} />
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}

export function SettingPicker({ offered, onPick, onClose }: SettingPickerProps) {
  const t = useSettingMessages();
  const { common } = useMessages();
  const [typed, setTyped] = useState("");
  const matches = matching(offered, typed, t);
  const onKeyDown = (event: KeyboardEvent) => {
    // An input method has its own uses for both keys.
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") onClose();
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    if (matches[0]) onPick(matches[0]);
  };
  return (
    <div className="setting-picker stack tight" onKeyDown={onKeyDown}>
      <div className="setting-search">
        <TextField autoFocus label={t.find} placeholder={t.findHint} value={typed} onChange={setTyped} />
        <IconButton label={common.close} icon={X} onClick={onClose} />
      </div>
      <Matches offered={matches} onPick={onPick} />
    </div>
  );
}
