import { useMessages } from "@/i18n/language";

export function KeyGuide() {
  const t = useMessages().player.keys;
  const guide: [string[], string][] = [
    [[t.space], t.toggle],
    [["←", "→"], t.step],
    [["P", "N"], t.food],
    [["Home", "End"], t.ends],
  ];
  return (
    <dl className="key-guide">
      {guide.map(([keys, meaning]) => (
        <div key={meaning}>
          <dt>
            {keys.map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}
