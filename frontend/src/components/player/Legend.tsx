import { ArrowRight } from "lucide-react";
import { useTheme } from "@/hooks/useTheme";
import { useMessages } from "@/i18n/language";
import { PALETTES } from "./drawing/palette";

export function Legend() {
  const t = useMessages().player.legend;
  const { head, headText, neck, tail, food, ground } = PALETTES[useTheme().theme];
  const entries = [
    { name: t.head, shape: "head", background: head },
    { name: t.food, shape: "food", background: food },
    { name: t.body, shape: "body", background: `linear-gradient(90deg, ${neck}, ${tail})` },
    { name: t.empty, shape: "empty", background: ground[1] },
  ];
  return (
    <ul className="legend" aria-label={t.title}>
      {entries.map(({ name, shape, background }) => (
        <li key={shape}>
          <span className={`swatch ${shape}`} style={{ background, color: headText }}>
            {shape === "head" && <ArrowRight />}
          </span>
          {name}
        </li>
      ))}
    </ul>
  );
}
