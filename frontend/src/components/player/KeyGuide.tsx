import { PLAYER_KEYS } from "@/hooks/usePlayerKeys";
import { useMessages } from "@/i18n/language";

export function KeyGuide() {
  const t = useMessages().player.keys;
  const caps: Record<string, string> = { " ": t.space, ArrowLeft: "←", ArrowRight: "→" };
  return (
    <dl className="key-guide">
      {Object.entries(PLAYER_KEYS).map(([meaning, keys]) => (
        <div key={meaning}>
          <dt>
            {keys.map((key) => (
              <kbd key={key}>{caps[key] ?? key}</kbd>
            ))}
          </dt>
          <dd>{t[meaning as keyof typeof PLAYER_KEYS]}</dd>
        </div>
      ))}
    </dl>
  );
}
