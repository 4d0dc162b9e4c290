import { type ReactNode, useState } from "react";
import { useParams } from "react-router";
import { type DemoAddress, demoGameName, demosLink } from "@/api/demos";
import { PageHeader } from "@/components/layout/PageHeader";
import { CopyLink } from "@/components/player/CopyLink";
import { GameDownloads } from "@/components/player/GameDownloads";
import { LoadedGame } from "@/components/player/LoadedGame";
import { Player } from "@/components/player/Player";
import { Summary } from "@/components/player/Summary";
import type { Replay } from "@/game/types";
import type { Game } from "@/hooks/queries";
import { useDemo, useDemoSet } from "@/hooks/useDemos";
import { useLinkedPlayback } from "@/hooks/useLinkedPlayback";
import { useDemoMessages } from "@/i18n/demos";
import { useMessages } from "@/i18n/language";
import { TrimCard } from "./TrimCard";

function Header({ address: { name, game_id }, children }: { address: DemoAddress; children?: ReactNode }) {
  const t = useDemoMessages();
  const index = useDemoSet(name).data?.games.findIndex(({ id }) => id === game_id) ?? -1;
  const trail = [
    { name: useMessages().nav.demos, to: demosLink() },
    { name, to: demosLink(name) },
  ];
  return (
    <PageHeader title={index < 0 ? game_id : t.game(index + 1)} trail={trail}>
      {children}
    </PageHeader>
  );
}

function Playing({ address, game, replay }: { address: DemoAddress; game: Game; replay: Replay }) {
  const t = useDemoMessages().trim;
  const playback = useLinkedPlayback(replay.moves.length);
  const [kept, setKept] = useState({ start: 0, stop: replay.moves.length });
  const ends = [
    { step: kept.start, label: t.from },
    { step: kept.stop, label: t.to },
  ];
  const marks = kept.start < kept.stop ? ends.filter(({ step }) => step > 0 && step < playback.lastStep) : [];
  const name = { game: demoGameName(address) };
  const trim = <TrimCard address={address} playback={playback} kept={kept} onChange={setKept} />;
  return (
    <>
      <Header address={address}>
        <div className="row">
          <GameDownloads {...name} />
          <CopyLink step={playback.step} />
        </div>
      </Header>
      <Player replay={replay} playback={playback} name={name} marks={marks} answer={trim}>
        <Summary game={game} />
      </Player>
    </>
  );
}

export function DemoPage() {
  const { name = "", id = "" } = useParams();
  const address = { name, game_id: id };
  const query = useDemo(address);
  if (query.data?.replay)
    return <Playing key={id} address={address} game={query.data} replay={query.data.replay} />;
  return (
    <>
      <Header address={address} />
      <LoadedGame query={query} />
    </>
  );
}
