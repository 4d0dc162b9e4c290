import { Copy } from "lucide-react";
import { useId } from "react";
import { useCopy } from "@/hooks/useCopy";
import { useMessages } from "@/i18n/language";
import { IconButton } from "./Button";
import "./surfaces.css";

/** Each word is a box of its own, or a line could break between a flag's dashes and its name. */
function wordsOf(command: string) {
  return command.split(/( )/).map((part, index) => (part === " " ? part : <span key={index}>{part}</span>));
}

/** A line for the terminal, with what it does and a button that copies it. */
export function Command({ label, children }: { label: string; children: string }) {
  const t = useMessages().common;
  const copy = useCopy(t.commandCopied);
  const id = useId();
  return (
    <div className="command" role="group" aria-labelledby={id}>
      <span id={id} className="muted small">
        {label}
      </span>
      <div>
        <code className="mono">{wordsOf(children)}</code>
        <IconButton label={t.copyCommand} icon={Copy} onClick={() => copy(children)} />
      </div>
    </div>
  );
}
