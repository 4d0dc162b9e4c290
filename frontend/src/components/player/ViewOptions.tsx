import { Segmented } from "@/components/ui/Segmented";
import { useMessages } from "@/i18n/language";
import { type View, ZOOMS } from "./BoardView";
import { LABELS } from "./drawing/layout";

export function ViewOptions({ view, onChange }: { view: View; onChange: (view: View) => void }) {
  const t = useMessages().player;
  return (
    <div className="view-options">
      <span aria-hidden>{t.zoom}</span>
      <Segmented
        label={t.zoom}
        options={ZOOMS}
        value={view.zoom}
        onChange={(zoom) => onChange({ ...view, zoom })}
        nameOf={(zoom) => `${zoom}x`}
      />
      <span aria-hidden>{t.labels}</span>
      <Segmented
        label={t.labels}
        options={LABELS}
        value={view.labels}
        onChange={(labels) => onChange({ ...view, labels })}
        nameOf={(labels) => t.labelNames[labels]}
      />
    </div>
  );
}
