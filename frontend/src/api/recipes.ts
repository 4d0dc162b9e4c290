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

export function recipeValue(recipes: Recipes | undefined, name: string | undefined, key: string) {
  const [section = "", setting = ""] = key.split(".");
  const value = recipes?.recipes.find((recipe) => recipe.name === name)?.settings[section]?.[setting];
  return value === undefined ? undefined : String(value);
}
