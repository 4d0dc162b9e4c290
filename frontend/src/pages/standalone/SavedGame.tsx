import { type ComponentProps, useMemo } from "react";
import { contents } from "@/api/standalone";
import type { Rollout } from "@/api/types";
import { Failure } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { openGame } from "@/hooks/queries";
import { briskSpeed } from "@/hooks/usePlayback";
import { useMessages } from "@/i18n/language";
import { PlainGameView } from "@/pages/rollout/GameView";

/** One of the file's `games`, in the player. */
export function SavedGame({ name, ...heading }: ComponentProps<typeof PageHeader> & { name: string }) {
  const t = useMessages().player;
  const game = useMemo(() => openGame(contents().games[name] as Rollout), [name]);
  const { meta, summary, replay } = game;
  // Another program's file may have anything there.
  const player = typeof meta.policy === "string" && meta.policy !== name ? meta.policy : undefined;
  const header = () => <PageHeader subtitle={player} {...heading} />;
  if (!replay) return <Failure title={t.incomplete} detail={t.incompleteAt("0")} />;
  return <PlainGameView {...{ header, game, replay }} speed={briskSpeed(summary.steps)} />;
}
