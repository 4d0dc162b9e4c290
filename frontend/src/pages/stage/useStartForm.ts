import { useState } from "react";
import { type Limits, NO_LIMITS } from "@/api/limits";
import { phaseToStart, recipeValue, suggestedFirst } from "@/api/recipes";
import { startSlot } from "@/api/stageFacts";
import { NO_TUNING, type Tuning } from "@/api/tuning";
import type { RecipeName, StageDetail } from "@/api/types";
import { useRecipes } from "@/hooks/queries";

interface Choices {
  recipe?: RecipeName;
  /** The policy that the smallest stage starts from. Empty for an untrained network. */
  origin: string;
  limits: Limits;
  tuning: Tuning;
}

const UNTOUCHED: Choices = { origin: "", limits: NO_LIMITS, tuning: NO_TUNING };

/** What the next start will ask for. The button and the card of choices are apart on the page, and share it. */
export function useStartForm(stage: StageDetail | undefined) {
  const query = useRecipes();
  const action = stage ? startSlot(stage) : null;
  const [state, setState] = useState({ action, chosen: UNTOUCHED });
  // What was chosen for BC must not carry over to the second phase.
  if (state.action !== action) setState({ action, chosen: UNTOUCHED });
  const { chosen } = state;
  const choose = (changes: Partial<Choices>) => setState({ action, chosen: { ...chosen, ...changes } });

  const parent = action === "start_ppo" ? stage?.phases.bc : stage?.prev_stage;
  const all = query.data ? suggestedFirst(query.data) : [];
  const fitting = parent?.recipe ? all.filter((name) => parent.fitting_recipes.includes(name)) : all;
  // A stage can leave its parent behind with "inherit none". A phase that follows its BC cannot.
  const names = action === "start_ppo" ? fitting : all;
  const recipe = chosen.recipe ?? names.find((name) => name === parent?.recipe) ?? fitting[0] ?? names[0];
  const startOf = (name: RecipeName | undefined) => {
    const typed = (key: string) => chosen.tuning.rows.find(({ facts }) => facts.key === key)?.text.trim();
    return phaseToStart((key) => typed(key) ?? recipeValue(query.data, name, key), action === "start_ppo");
  };
  return { action, query, parent, names, fitting, recipe, chosen, choose, startOf, ...startOf(recipe) };
}

export type StartForm = ReturnType<typeof useStartForm>;
