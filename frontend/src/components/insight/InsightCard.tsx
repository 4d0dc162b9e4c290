import { Eye, EyeOff } from "lucide-react";
import type { ReactNode } from "react";
import { RetryButton } from "@/components/layout/Loaded";
import { PolicySelect } from "@/components/policies/PolicySelect";
import { Button } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Notice } from "@/components/ui/Notice";
import { useExplain } from "@/i18n/explain";
import { useInsightMessages } from "@/i18n/insight";
import { useMessages } from "@/i18n/language";
import { StandingMark } from "./StandingMark";
import type { Thought } from "./thoughts";
import type { Answer } from "./useInsight";
import type { Thinker } from "./useThinker";
import "./insight.css";

export function ThoughtList({ thought }: { thought: Thought }) {
  const t = useInsightMessages();
  const { actions } = useMessages().player;
  return (
    <ul className="thoughts figure" aria-label={t.moves}>
      {thought.moves.map(({ action, probability, standing }) => (
        <li key={action}>
          <span>{actions[action]}</span>
          <strong>{probability !== null && `${Math.round(probability * 100)}%`}</strong>
          <StandingMark standing={standing} />
          <span>{t.standings[standing]}</span>
        </li>
      ))}
    </ul>
  );
}

function Reply({ answer: { thought, error, working, retry }, ready }: { answer: Answer; ready: boolean }) {
  const t = useInsightMessages();
  const explain = useExplain();
  if (thought) return <ThoughtList thought={thought} />;
  if (!error || working) return <p className="muted thoughts">{working || !ready ? t.asking : t.over}</p>;
  return (
    <>
      <Notice tone="danger" title={t.failed}>
        {explain(error)}
      </Notice>
      <RetryButton onRetry={retry} />
    </>
  );
}

function AttentionChoice({ shown, show }: NonNullable<Answer["attention"]>) {
  const t = useInsightMessages().attention;
  return (
    <div className="stack tight">
      <label className="attention-choice">
        <input type="checkbox" checked={shown} onChange={({ target }) => show(target.checked)} />
        {t.show}
        <span className="attention-scale" />
      </label>
      <p className="muted small">{t.help}</p>
    </div>
  );
}

interface InsightCardProps {
  thinker: Thinker;
  answer: Answer;
  children?: ReactNode;
}

/** Turns the overlay on, chooses its policy, and puts it into words. */
export function InsightCard({ thinker, answer, children }: InsightCardProps) {
  const t = useInsightMessages();
  const { shown, toggle, policies, policy, choose } = thinker;
  const button = (
    <Button
      className="compact"
      icon={shown ? EyeOff : Eye}
      aria-label={shown ? t.hideAll : t.showAll}
      onClick={toggle}
    >
      {shown ? t.hide : t.show}
    </Button>
  );
  return (
    <Card title={t.title} aside={button}>
      {!shown && <p className="muted small">{t.help}</p>}
      {policy !== null && (
        <PolicySelect label={t.policy} policies={policies} value={policy} onChange={choose} none={t.nobody} />
      )}
      {shown && <Reply answer={answer} ready={policy !== null} />}
      {answer.attention && <AttentionChoice {...answer.attention} />}
      {shown && children}
    </Card>
  );
}
