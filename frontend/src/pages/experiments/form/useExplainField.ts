import { useFormMessages } from "@/i18n/experimentForm";
import { useExperimentMessages } from "@/i18n/experiments";
import { type Refusal, useExplain } from "@/i18n/explain";

/** The server begins a refusal with the request's field, which the form knows by its label. */
export function useExplainField(): (refusal: Refusal) => string {
  const t = useFormMessages();
  const { name } = useExperimentMessages();
  const explain = useExplain();
  const labels = new Map(
    Object.entries({ name, inherit: t.inherit, settings: t.fixed, vary: t.varying, over: t.varying }),
  );
  return ({ reason, message }) => {
    const [start = "", field = ""] = /^(\w+)(?:: | takes .*?\. )/.exec(message) ?? [];
    const label = labels.get(field);
    return explain({ reason, message: label ? `${label}: ${message.slice(start.length)}` : message });
  };
}
