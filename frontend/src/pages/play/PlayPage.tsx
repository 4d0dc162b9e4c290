import { type SyntheticEvent, useRef } from "react";
import { useSearchParams } from "react-router";
import { InsightCard } from "@/components/insight/InsightCard";
import { usePositionInsight } from "@/components/insight/useInsight";
import { useThinker } from "@/components/insight/useThinker";
import { PageHeader } from "@/components/layout/PageHeader";
import { Notice } from "@/components/ui/Notice";
import { boardAt } from "@/game/replay";
import { useMessages } from "@/i18n/language";
import { usePlayMessages } from "@/i18n/play";
import { AsideCard } from "./AsideCard";
import { GameCard, KeysCard, releaseKeys } from "./GameCard";
import { useStill } from "./OwnBoard";
import { PolicyCard } from "./PolicyCard";
import { SaveCard } from "./SaveCard";
import { Screen } from "./Screen";
import { useRace } from "./useRace";
import { useSaving } from "./useSaving";
import { useTable } from "./useTable";
import { WatchView } from "./WatchView";
import "./play.css";

/** A list that was opened with the pointer gives the keys back, or the next arrow would choose again. */
function useListsReleasingKeys() {
  const byPointer = useRef(false);
  return {
    onPointerDown: () => void (byPointer.current = true),
    // An open list hides a key's press from the page in some browsers, and its release in others.
    onKeyDown: () => void (byPointer.current = false),
    onKeyUp: () => void (byPointer.current = false),
    onChange: ({ target }: SyntheticEvent) =>
      byPointer.current && target instanceof HTMLSelectElement && releaseKeys(),
  };
}

function OwnPlay() {
  const t = usePlayMessages();
  const table = useTable();
  const [still, race, saving] = [useStill(table), useRace(table), useSaving(table)];
  const thinker = useThinker(table.game.size, race.policy ? [race.policy] : []);
  const insight = usePositionInsight(
    still.geometry,
    still.endReason ? null : boardAt(still, 0),
    thinker.policy,
  );
  return (
    <>
      <PageHeader title={useMessages().nav.play} />
      {!table.desk.isKept && <Notice tone="amber" title={t.notKept} />}
      <div className={race.policy ? "play racing" : "play"} {...useListsReleasingKeys()}>
        <Screen table={table} still={still} thought={insight.thought} race={race} />
        <div className="stack play-own">
          <GameCard table={table} />
          <SaveCard table={table} saving={saving} />
          <AsideCard table={table} saving={saving} />
        </div>
        <div className="stack play-others">
          <PolicyCard table={table} race={race} />
          <InsightCard thinker={thinker} answer={insight} />
          <KeysCard />
        </div>
      </div>
    </>
  );
}

export function PlayPage() {
  const watched = useSearchParams()[0].get("watch");
  return watched ? <WatchView key={watched} id={watched} /> : <OwnPlay />;
}
