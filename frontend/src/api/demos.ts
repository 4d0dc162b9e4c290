import { dataOf, http, patiently } from "./client";
import type { components } from "./schema";
import type { RecipeName } from "./types";

type Schemas = components["schemas"];

export type DemoGame = Schemas["DemoGame"];
export type DemoSet = Schemas["DemoSet"];
export type DemoSetDetail = Schemas["DemoSetDetail"];

export interface DemoAddress {
  name: string;
  game_id: string;
}

/** The list of sets, a set, or one of its games. */
export function demosLink(...parts: [name?: string, gameId?: string]): string {
  return ["/demos", ...parts.map((part = "") => encodeURIComponent(part))].join("/");
}

export function isSameSet(name: string, other: string): boolean {
  return name.toLowerCase() === other.toLowerCase();
}

export function demoGameName({ name, game_id }: DemoAddress): string {
  return `demos/${name}/${game_id}`;
}

export function demosZipUrl(name: string): string {
  return `/api${demosLink(name)}/download`;
}

export function fetchDemoSets() {
  return dataOf(http.GET("/api/demos"));
}

export function fetchDemoSet(name: string) {
  return dataOf(http.GET("/api/demos/{name}", { params: { path: { name } } }));
}

export async function fetchDemo(path: DemoAddress) {
  const params = { path, query: { limit: 0 } };
  return (await dataOf(http.GET("/api/demos/{name}/games/{game_id}", { params }))).rollout;
}

export function addDemo(name: string, rollout: unknown) {
  return dataOf(http.POST("/api/demos", { body: { name, rollout } }));
}

export function trimDemo(path: DemoAddress, body: Schemas["Trim"]) {
  return dataOf(http.POST("/api/demos/{name}/games/{game_id}/trim", { params: { path }, body }));
}

export function removeDemo(path: DemoAddress) {
  return dataOf(http.POST("/api/demos/{name}/games/{game_id}/remove", { params: { path } }));
}

export function removeDemoSet(name: string) {
  return dataOf(http.POST("/api/demos/{name}/remove", { params: { path: { name } } }));
}

export function cloneDemoSet(name: string, recipe: RecipeName, title: string) {
  const params = { path: { name } };
  return dataOf(http.POST("/api/demos/{name}/clone", { params, body: { recipe, title }, fetch: patiently }));
}
