import type { Experiment, Means, SeedPair, Variant } from "@/api/experiments";
import type { SettingFacts } from "@/api/settings";
import { MOMENT } from "./samples";

export function aSetting(key: string, changes: Partial<SettingFacts> = {}): SettingFacts {
  return {
    key,
    meaning: "",
    default: 0,
    kind: "number",
    words: [],
    at_least: 0,
    above: null,
    at_most: null,
    ...changes,
  };
}

export function means(winRate: number | null, steps: number | null = 200): Means {
  const of = (mean: number | null) => ({ mean, interval: null, seeds: mean === null ? 0 : 3 });
  return { win_rate: of(winRate), mean_coverage: of(winRate), steps_to_win: of(steps) };
}

export function aVariant(number: number, changes: Partial<Variant> = {}): Variant {
  const own = {
    number,
    label: `ppo.lr=${number}`,
    settings: { "ppo.lr": number },
    recipe: "fast",
    games_seed: 0,
  };
  const flags = { best_is_start: 0, collapsed: 0, failed: 0, plug_in_changed: 0, teacher_help: null };
  return { ...own, ...flags, ...means(0.9), last: means(0.9), role: "variant", trials: [], ...changes };
}

export function aFinding(key: Experiment["verdict"]["key"], better: number | null = null) {
  return { key, better, text: "The server's own words." };
}

export function aPair(verdict: SeedPair["verdict"]): SeedPair {
  const gap = (mean: number) => ({ mean, interval: null });
  return {
    first: 1,
    second: 2,
    seeds: 3,
    win_rate: gap(-0.125),
    mean_coverage: gap(-0.05),
    steps_to_win: gap(12),
    verdict,
  };
}

export function anExperiment(changes: Partial<Experiment> = {}): Experiment {
  return {
    number: 1,
    name: "rates",
    note: "",
    status: "completed",
    last_error: null,
    created_at_ms: MOMENT,
    design: { sizes: [6], phase: null, recipe: "fast", inherit: null, rounds: 1, games: 100, settings: {} },
    seeds: [0, 1, 2],
    vary: { "ppo.lr": [1, 2] },
    search: null,
    jobs: 1,
    trial_count: 6,
    trials_ended: 6,
    trials_failed: 0,
    trials_to_retry: 0,
    is_exhausted: false,
    confidence: 0.975,
    differences: [],
    verdict: aFinding("no_scores"),
    variants: [aVariant(1), aVariant(2)],
    tensorboard_command: "tensorboard",
    ...changes,
  };
}
