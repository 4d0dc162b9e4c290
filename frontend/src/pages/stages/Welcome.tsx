import { ArrowRight } from "lucide-react";
import { stageLink } from "@/api/links";
import { LinkButton } from "@/components/ui/Button";
import { useMessages } from "@/i18n/language";

/** Shown until something has been trained. */
export function Welcome({ stageId }: { stageId: number }) {
  const t = useMessages().welcome;
  return (
    <section className="card welcome">
      <h2>{t.title}</h2>
      <ol>
        {t.steps.map(([name, meaning]) => (
          <li key={name}>
            <strong>{name}</strong>
            <span className="muted">{meaning}</span>
          </li>
        ))}
      </ol>
      <div>
        <LinkButton tone="primary" to={stageLink(stageId)}>
          {t.begin(stageId)}
          <ArrowRight />
        </LinkButton>
      </div>
    </section>
  );
}
