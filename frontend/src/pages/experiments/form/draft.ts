/** The form for an experiment as it is typed, and the request that it makes. */

import type { ExperimentItem, ExperimentRequest } from "@/api/experiments";
import { MOST_TRIALS, type Ranged, readWhole } from "@/api/ranges";
import { type SettingFacts, readRow, readRows, type Row, splitList } from "@/api/settings";
import type { RecipeName } from "@/api/types";
import type { FormMessages } from "@/i18n/experimentForm";
import { formatCount } from "@/lib/format";

export const MODES = ["grid", "search"] as const;
export const TRAINED = ["both", "bc", "ppo"] as const;

export interface Draft extends Record<Exclude<Ranged, "size" | "games">, string> {
  name: string;
  note: string;
  boards: string;
  phase: (typeof TRAINED)[number];
  recipe: RecipeName;
  inherit: string;
  fixed: Row[];
  mode: (typeof MODES)[number];
  seeds: string;
  grid: Row[];
  search: Row[];
}

/** A request with the number of its trials, or else why there is none. */
export type Plan = { request: ExperimentRequest; trials: number; sum: string } | { fault: string };

export function emptyDraft(recipe: RecipeName): Draft {
  const common = {
    name: "",
    note: "",
    boards: "10",
    inherit: "",
    rounds: "",
    scoringGames: "100",
    jobs: "1",
  };
  const varying = { seeds: "0, 1, 2", grid: [], seed: "0", trials: "20", confirmSeeds: "5", search: [] };
  return { ...common, ...varying, recipe, phase: "both", mode: "grid", fixed: [] };
}

/** What a grid can vary besides the settings. */
export function choiceFacts(recipes: string[], { meanings }: FormMessages): SettingFacts[] {
  const unbounded = { default: "", at_least: null, above: null, at_most: null };
  return [
    { key: "recipe", kind: "word", words: recipes, meaning: meanings.recipe, ...unbounded },
    { key: "phase", kind: "word", words: [...TRAINED], meaning: meanings.phase, ...unbounded },
    {
      key: "inherit",
      kind: "text",
      words: ["none", "best", "latest"],
      meaning: meanings.inherit,
      ...unbounded,
    },
  ];
}

export function rowsOf(values: Record<string, unknown>, catalogue: readonly SettingFacts[]): Row[] {
  return Object.entries(values).flatMap(([key, value]) => {
    const facts = catalogue.find((one) => one.key === key);
    return facts ? [{ facts, text: [value].flat().join(", ") }] : [];
  });
}

export function draftLike(item: ExperimentItem, empty: Draft, catalogue: readonly SettingFacts[]): Draft {
  const { design, search, seeds } = item;
  if (!design) return empty;
  return {
    ...empty,
    boards: design.sizes.join(", "),
    phase: design.phase ?? "both",
    recipe: (design.recipe as RecipeName | null) ?? empty.recipe,
    inherit: design.inherit ?? "",
    rounds: String(design.rounds ?? ""),
    scoringGames: String(design.games),
    jobs: String(item.jobs),
    fixed: rowsOf(design.settings, catalogue),
    grid: rowsOf(item.vary, catalogue),
    ...(search
      ? { mode: "search", seed: String(seeds[0]), search: rowsOf(search.over, catalogue) }
      : { seeds: seeds.join(", ") }),
    ...(search && { trials: String(search.trials), confirmSeeds: String(search.confirm_seeds) }),
  };
}

export function readBoards(text: string): number[] | null {
  const sizes = splitList(text).map((part) => readWhole("size", part));
  return sizes.length > 0 && !sizes.includes(null) ? (sizes as number[]) : null;
}

/** Such as `0, 1, 2` or `0..9`. */
export function readSeeds(text: string): number[] | null {
  const seeds = new Set<number>();
  for (const part of splitList(text.normalize("NFKC").replaceAll("。", "."))) {
    const ends = part.split(/\.\.|-/).map((end) => readWhole("seed", end) ?? NaN);
    const [first, last] = [Math.min(...ends), Math.max(...ends)];
    if (ends.length > 2 || !(last - first < MOST_TRIALS)) return null;
    for (let seed = first; seed <= last; seed++) seeds.add(seed);
  }
  return seeds.size > 0 && seeds.size <= MOST_TRIALS ? [...seeds] : null;
}

export function variedKeys(draft: Draft): string[] {
  return draft[draft.mode].map(({ facts }) => facts.key);
}

function counted(request: ExperimentRequest, trials: number, sum: string, t: FormMessages): Plan {
  return trials > MOST_TRIALS
    ? { fault: t.faults.tooMany(formatCount(trials), MOST_TRIALS) }
    : { request, trials, sum };
}

export function planGrid(
  common: ExperimentRequest,
  draft: Pick<Draft, "seeds" | "grid">,
  t: FormMessages,
): Plan {
  const [seeds, vary] = [readSeeds(draft.seeds), readRows(draft.grid, "list")];
  if (!seeds || !vary) return { fault: t.faults.fields };
  const variants = Object.values(vary).reduce((count: number, values) => count * [values].flat().length, 1);
  return counted(
    { ...common, seeds, vary },
    variants * seeds.length,
    t.count.grid(variants, seeds.length),
    t,
  );
}

/** The winner and the recipe's own values are each trained on the confirming seeds. */
export function planSearch(
  request: ExperimentRequest,
  trials: number,
  confirmSeeds: number,
  t: FormMessages,
): Plan {
  return counted(
    { ...request, trials },
    trials + 2 * confirmSeeds,
    t.count.search(trials, 2 * confirmSeeds),
    t,
  );
}

/** A search tries no values twice, so it ends when they run out. */
export function countCombinations(rows: readonly Row[]): number {
  const counts = rows.map((row) => {
    const reading = readRow(row, "space");
    if ("fault" in reading) return Infinity;
    if (Array.isArray(reading.value)) return reading.value.length;
    const [low = 0, high = 0] = String(reading.value).split("..").map(parseFloat);
    return row.facts.kind === "integer" ? high - low + 1 : Infinity;
  });
  return counts.reduce((product, count) => product * count, 1);
}

function planNewSearch(common: ExperimentRequest, draft: Draft, t: FormMessages): Plan {
  const [seed, trials] = [readWhole("seed", draft.seed), readWhole("trials", draft.trials)];
  const [confirm_seeds, over] = [
    readWhole("confirmSeeds", draft.confirmSeeds),
    readRows(draft.search, "space"),
  ];
  if (seed === null || !trials || !confirm_seeds || !over) return { fault: t.faults.fields };
  if (draft.search.length === 0) return { fault: t.faults.nothingSearched };
  const distinct = Math.min(trials, countCombinations(draft.search));
  return planSearch({ ...common, seeds: [seed], over, confirm_seeds }, distinct, confirm_seeds, t);
}

export function planOf(draft: Draft, t: FormMessages): Plan {
  const varied = variedKeys(draft);
  const sizes = readBoards(draft.boards);
  const rounds = draft.rounds.trim() === "" ? undefined : readWhole("rounds", draft.rounds);
  const [games, jobs] = [readWhole("scoringGames", draft.scoringGames), readWhole("jobs", draft.jobs)];
  const settings = readRows(draft.fixed, "one");
  if (!sizes || rounds === null || !games || !jobs || !settings) return { fault: t.faults.fields };
  const twice = varied.find((key) => key in settings);
  if (twice) return { fault: t.faults.both(twice) };
  const common = {
    ...{ name: draft.name.trim(), note: draft.note || undefined, sizes, rounds, games, jobs, settings },
    recipe: varied.includes("recipe") ? undefined : draft.recipe,
    phase: varied.includes("phase") || draft.phase === "both" ? undefined : draft.phase,
    inherit: varied.includes("inherit") ? undefined : draft.inherit || undefined,
  };
  return draft.mode === "grid" ? planGrid(common, draft, t) : planNewSearch(common, draft, t);
}

export function nameFault(name: string, experiments: readonly ExperimentItem[], t: FormMessages) {
  if (/^\p{Nd}+$/u.test(name.normalize("NFKC").trim())) return t.faults.number;
  // The server would take a name that exists as a wish to add to that experiment.
  return experiments.some((item) => isSameName(item.name, name)) ? t.faults.taken : undefined;
}

/** Names that differ only in case, spacing or width are one. */
export function isSameName(one: string, other: string): boolean {
  const fold = (name: string) => name.normalize("NFKC").toLowerCase().trim().replace(/\s+/g, " ");
  return fold(one) === fold(other);
}
