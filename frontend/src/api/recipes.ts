import { dataOf, http, patiently } from "./client";
import type { components } from "./schema";
import type { RecipeName } from "./types";

type Recipes = components["schemas"]["Recipes"];

/** The phase whose weights a start would go on from. */
export interface Parent {
  recipe: string | null;
  network: string | null;
}

/** The first call has the server look for an accelerator, which takes seconds. */
export function fetchRecipes() {
  return dataOf(http.GET("/api/recipes", { fetch: patiently }));
}

export function suggestedFirst({ recipes, suggested }: Recipes): RecipeName[] {
  return [suggested, ...recipes.map(({ name }) => name).filter((name) => name !== suggested)];
}

/** Whether the parent's weights fit a recipe's network. Two recipes can share a network and differ in shape. */
export function fitsParent(name: RecipeName, parent: Parent, { recipes }: Recipes): boolean {
  if (name === parent.recipe || (parent.recipe === null && parent.network === null)) return true;
  const [asked, own] = [name, parent.recipe].map((one) => recipes.find((recipe) => recipe.name === one));
  if (!asked || asked.network !== (parent.network ?? own?.network)) return false;
  return !own || JSON.stringify(asked.settings.vit) === JSON.stringify(own.settings.vit);
}

export function recipeValue(recipes: Recipes | undefined, name: string | undefined, key: string) {
  const [section = "", setting = ""] = key.split(".");
  const value = recipes?.recipes.find((recipe) => recipe.name === name)?.settings[section]?.[setting];
  return value === undefined ? undefined : String(value);
}
