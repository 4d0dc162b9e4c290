import { trialIn } from "@/api/phases";
import type { Policy } from "@/api/policies";
import { scoredCoverage } from "@/components/player/CutGames";
import { useMessages } from "@/i18n/language";
import { usePolicyMessages } from "@/i18n/policies";
import { startingWeights } from "@/i18n/startingWeights";
import { formatBoard } from "@/lib/format";

/** What a list of policies calls each, and the heading that it stands under. */
export function usePolicyWords() {
  const t = usePolicyMessages();
  const messages = useMessages();
  const describe = (policy: Policy) => {
    const { name, kind, form, assisted, size, coverage, episode, experiment } = policy;
    const board = size !== null && (kind === "pin" || kind === "evolved" || experiment) && formatBoard(size);
    const score =
      coverage !== null && `${messages.fields.coverage.toLowerCase()} ${scoredCoverage(policy, messages)}`;
    const outside = kind === "pin" && form !== "checkpoint" && t.forms[form];
    const start = startingWeights(episode, messages);
    // A name such as 10/ppo/best does not tell that a plug-in trained it.
    const plugIn = !["BC", "PPO"].includes(policy.algorithm ?? "") && policy.algorithm;
    return [experiment ?? name, plugIn, outside, assisted && t.assisted, start, board, score]
      .filter(Boolean)
      .join(" · ");
  };
  const headingOf = ({ name, kind, experiment }: Policy) => {
    const trial = experiment && trialIn(name);
    return trial ? t.ofExperiment(trial.number) : t.kinds[kind];
  };
  return { describe, headingOf };
}
