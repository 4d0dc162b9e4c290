/** Which of the console's pages can be opened: all of them, or those that an HTML file holds. */

import { STANDALONE } from "@/lib/standalone";
import type { ComparedGame } from "./comparisons";
import { comparisonLink, experimentLink, trialLink } from "./links";
import { contents, hasReply, NO_ORIGIN } from "./standalone";

export function homeLink(): string {
  const { kind, id } = contents();
  return { game: "/", comparison: comparisonLink(id), experiment: experimentLink(Number(id)) }[kind];
}

export function hasComparedGame({ comparison_id, policy, game }: ComparedGame): boolean {
  return hasReply(`/api/comparisons/${comparison_id}/games/${game}/${policy}?limit=0`);
}

export function hasPage(link: string): boolean {
  if (!STANDALONE) return true;
  const { id, games } = contents();
  const { pathname, searchParams: query } = new URL(link, NO_ORIGIN);
  if (pathname !== homeLink()) return Object.keys(games).map(trialLink).includes(pathname);
  const [policy, game] = [Number(query.get("policy")) - 1, Number(query.get("game")) - 1];
  return !query.has("policy") || hasComparedGame({ comparison_id: id, policy, game });
}
