import { limitOptions, type Limits } from "@/api/limits";
import { Disclosure } from "@/components/ui/Disclosure";
import { TextField } from "@/components/ui/TextField";
import { type Messages, useMessages } from "@/i18n/language";
import { formatPercent } from "@/lib/format";
import "./training.css";

/** The title says what is chosen, so that a folded choice is never a hidden one. */
function describe(limits: Limits, t: Messages["limits"]): string {
  const options = limitOptions(limits);
  if (!options) return t.title(t.unreadable);
  const { to_budget, target_coverage } = options;
  const chosen = [to_budget && t.atBudget, target_coverage && t.atTarget(formatPercent(target_coverage))];
  return t.title(chosen.filter(Boolean).join(t.or) || t.never);
}

export function LimitFields({ limits, onChange }: { limits: Limits; onChange: (limits: Limits) => void }) {
  const t = useMessages().limits;
  return (
    <Disclosure title={describe(limits, t)}>
      <div className="stack tight limits">
        <label>
          <input
            type="checkbox"
            checked={limits.toBudget}
            onChange={({ target }) => onChange({ ...limits, toBudget: target.checked })}
          />
          {t.toBudget}
        </label>
        <TextField
          label={t.target}
          placeholder={t.targetExample}
          value={limits.target}
          onChange={(target) => onChange({ ...limits, target })}
        />
        <p className="muted small">{limitOptions(limits) ? t.targetHelp : t.badTarget}</p>
      </div>
    </Disclosure>
  );
}
