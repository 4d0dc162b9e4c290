import { MessageCircleQuestion } from "lucide-react";
import { useState } from "react";
import { isLive, type LoopDetail, type Question } from "@/api/evolve";
import { LineChart } from "@/components/chart/LineChart";
import { CompareLink } from "@/components/policies/CompareLink";
import { PinButton } from "@/components/policies/PinButton";
import { Badge } from "@/components/ui/Badge";
import { Card } from "@/components/ui/Card";
import { Fact, Facts } from "@/components/ui/Facts";
import { Meter } from "@/components/ui/Meter";
import { Placeholder } from "@/components/ui/Placeholder";
import { Segmented } from "@/components/ui/Segmented";
import { useLoopMessages } from "@/i18n/evolve";
import { useLanguage } from "@/i18n/language";
import { wordInChinese } from "@/i18n/questions";
import { formatCount, formatPercent, formatReward } from "@/lib/format";

const SERIES = {
  outcome: [{ metric: "success_rate" }, { metric: "mean_return" }],
  reward: [{ metric: "avg_reward" }],
  behaviour: [{ metric: "exploration_rate" }, { metric: "policy_stability" }],
};
const VIEWS = ["outcome", "reward", "behaviour"] as const;

export function ProgressCard({ run }: { run: LoopDetail }) {
  const t = useLoopMessages();
  const { stats, max_episodes } = run;
  const source = `${run.policy ?? run.env ?? ""} · ${t.fields.seed} ${run.seed ?? ""}`;
  return (
    <Card title={t.progress} aside={<span className="muted small mono">{source}</span>}>
      <Facts large>
        <Fact name={t.fields.episodes}>
          {formatCount(stats?.episodes ?? 0)} / {formatCount(max_episodes)}
        </Fact>
        <Fact name={t.fields.lastEval}>{formatPercent(stats?.success_rate)}</Fact>
        <Fact name={t.fields.lastReturn}>{formatReward(stats?.mean_return, 1)}</Fact>
        <Fact name={t.fields.questions}>{formatCount(stats?.questions)}</Fact>
      </Facts>
      {stats?.success_test && (
        <p className="muted small">
          {t.successTest}: <span className="mono">{stats.success_test}</span> · {t.tests[stats.success_test]}
        </p>
      )}
      {isLive(run) && !stats && <p className="muted small">{t.scoring}</p>}
      {stats && run.status !== "finished" && (
        <Meter share={stats.episodes / (max_episodes || 1)} label={t.fields.episodes} />
      )}
    </Card>
  );
}

export function ResultCard({ run: { run, stats, env } }: { run: LoopDetail }) {
  const t = useLoopMessages();
  // A run on a Gymnasium environment has no Snake policy, and so no name for one.
  const best = !env && stats?.best_episode ? `evolve/${run}/best` : null;
  return (
    <Card title={t.result} aside={<span className="muted small">{stats?.world}</span>}>
      <Facts large>
        <Fact name={t.fields.before}>{formatPercent(stats?.unseen_rate_before)}</Fact>
        <Fact name={t.fields.after}>{formatPercent(stats?.unseen_rate)}</Fact>
        <Fact name={t.fields.heldOut}>{formatPercent(stats?.best_held_out_rate)}</Fact>
        <Fact name={t.fields.returnBefore}>{formatReward(stats?.unseen_return_before, 1)}</Fact>
        <Fact name={t.fields.returnAfter}>{formatReward(stats?.unseen_return, 1)}</Fact>
      </Facts>
      {stats && (
        <p className="muted small">
          {t.unseen(formatCount(stats.unseen_games))}
          <br />
          {stats.best_episode ? t.bestFrom(formatCount(stats.best_episode)) : t.noBest}{" "}
          {best && <span className="mono">{best}</span>}
        </p>
      )}
      {best && (
        <div className="row">
          <PinButton small policy={best} />
          <CompareLink small policies={[best, `evolve/${run}/start`]} />
        </div>
      )}
    </Card>
  );
}

export function Curves({ metrics }: Pick<LoopDetail, "metrics">) {
  const t = useLoopMessages();
  const [view, setView] = useState<(typeof VIEWS)[number]>("outcome");
  const choice = (
    <Segmented
      label={t.curves}
      options={VIEWS}
      value={view}
      onChange={setView}
      nameOf={(one) => t.views[one]}
    />
  );
  return (
    <Card title={t.curves} aside={choice}>
      <LineChart samples={metrics} series={SERIES[view]} />
    </Card>
  );
}

function QuestionItem({ asked }: { asked: Question }) {
  const t = useLoopMessages();
  const { language } = useLanguage();
  const translated = language === "zh" ? wordInChinese(asked, t.why.causes) : null;
  const { question, answer, expected_answer } = translated ?? asked;
  const lang = translated ? undefined : "en";
  const { trajectory } = asked.context;
  return (
    <li>
      <Badge tone={asked.type === "reflection" ? "accent" : "neutral"}>{t.types[asked.type]}</Badge>
      <div>
        <strong lang={lang}>{question}</strong>{" "}
        <span className="muted small mono">{typeof trajectory === "string" && trajectory}</span>
        <p lang={lang}>{answer}</p>
        {!asked.as_expected && (
          <p className="muted small">
            {t.expected}: <span lang={lang}>{expected_answer}</span>
          </p>
        )}
      </div>
    </li>
  );
}

export function Questions({ questions }: { questions: Question[] }) {
  const t = useLoopMessages();
  return (
    <Card title={t.questions}>
      {questions.length === 0 ? (
        <Placeholder icon={MessageCircleQuestion} title={t.noQuestions} />
      ) : (
        <ul className="loop-questions">
          {questions.map((asked) => (
            <QuestionItem key={asked.id} asked={asked} />
          ))}
        </ul>
      )}
    </Card>
  );
}
