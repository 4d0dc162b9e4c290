import { dataOf, http, patiently } from "./client";
import type { components } from "./schema";
import type { RecipeName } from "./types";

type Recipes = components["schemas"]["Recipes"];

/** The first call has the server look for an accelerator, which takes seconds. */
export function fetchRecipes() {
  return dataOf(http.GET("/api/recipes", { fetch: patiently }));
}

export function suggestedFirst({ recipes, suggested }: Recipes): RecipeName[] {
  return [suggested, ...recipes.map(({ name }) => name).filter((name) => name !== suggested)];
}

/** The phase that a start would begin: a stage has BC only if it has a teacher or demonstrations. */
export function phaseToStart(valueOf: (key: string) => string | undefined, isAfterBc = false) {
  const hasBc = valueOf("snake.teacher") !== "none" || Boolean(valueOf("bc.demos"));
  if (hasBc && !isAfterBc) return { phase: "bc", label: "BC" } as const;
  return { phase: "ppo", label: (valueOf("snake.algorithm") ?? "ppo").toUpperCase() } as const;
}

export function recipeValue(recipes: Recipes | undefined, name: string | undefined, key: string) {
  const [section = "", setting = ""] = key.split(".");
  const value = recipes?.recipes.find((recipe) => recipe.name === name)?.settings[section]?.[setting];
  return value === undefined ? undefined : String(value);
}
