import { ArrowRight } from "lucide-react";
import { stageLink } from "@/api/links";
import { LinkButton } from "@/components/ui/Button";
import { useMessages } from "@/i18n/language";

function Illustration() {
  return (
    <svg className="welcome-art" viewBox="0 0 9 7" aria-hidden>
      <pattern id="welcome-cells" width="2" height="2" patternUnits="userSpaceOnUse">
        <path d="M0 0h1v2h1V1H0z" fill="var(--line)" opacity="0.55" />
      </pattern>
      <linearGradient id="welcome-body">
        <stop stopColor="#13a3b5" />
        <stop offset="1" stopColor="#5642e8" />
      </linearGradient>
      <rect width="9" height="7" fill="url(#welcome-cells)" />
      <path d="M1.5 1.5v4h2v-4h2v4h2v-2" stroke="url(#welcome-body)" strokeWidth="0.8" />
      <rect x="7.03" y="3.03" width="0.94" height="0.94" rx="0.32" fill="#ffbe1a" />
      <path d="M7.5 3.74v-.46m-.2.19.2-.2.2.2" stroke="#2a1d00" strokeWidth="0.11" />
      <circle cx="7.5" cy="1.5" r="0.44" fill="#e02d7b" stroke="#e02d7b38" strokeWidth="0.16" />
    </svg>
  );
}

/** Shown until something has been trained. */
export function Welcome({ stageId }: { stageId: number }) {
  const t = useMessages().welcome;
  return (
    <section className="card welcome">
      <div className="stack">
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
      </div>
      <Illustration />
    </section>
  );
}
