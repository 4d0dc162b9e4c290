import type { ReactNode } from "react";
import { useParams } from "react-router";
import type { Pretrained } from "@/api/policies";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { CopyLink } from "@/components/player/CopyLink";
import { GameDownloads } from "@/components/player/GameDownloads";
import { LoadedGame } from "@/components/player/LoadedGame";
import { Player } from "@/components/player/Player";
import { Summary } from "@/components/player/Summary";
import { Provenance } from "@/components/policies/Provenance";
import { Card } from "@/components/ui/Card";
import type { Replay } from "@/game/types";
import type { Game } from "@/hooks/queries";
import { useLinkedPlayback } from "@/hooks/useLinkedPlayback";
import { briskSpeed } from "@/hooks/usePlayback";
import { usePretrained, usePretrainedGame } from "@/hooks/usePolicies";
import { useMessages } from "@/i18n/language";
import { usePolicyMessages } from "@/i18n/policies";
import { NotFoundPage } from "@/pages/NotFoundPage";

function Header({ policy, children }: { policy: Pretrained; children?: ReactNode }) {
  const t = useMessages();
  return (
    <PageHeader title={policy.name} trail={[{ name: t.nav.stages, to: "/" }]}>
      {children}
    </PageHeader>
  );
}

function Playing({ policy, game, replay }: { policy: Pretrained; game: Game; replay: Replay }) {
  const t = usePolicyMessages().pretrained;
  const playback = useLinkedPlayback(replay.moves.length, briskSpeed(replay.moves.length));
  const score = (
    <Card title={t.score}>
      <Provenance policy={policy} />
    </Card>
  );
  return (
    <>
      <Header policy={policy}>
        <div className="row">
          <GameDownloads game={policy.name} />
          <CopyLink step={playback.step} />
        </div>
      </Header>
      <Player
        replay={replay}
        playback={playback}
        name={{ game: policy.name }}
        playedBy={[policy.name]}
        credit={score}
      >
        <Summary game={game} />
      </Player>
    </>
  );
}

function PretrainedView({ policy }: { policy: Pretrained }) {
  const query = usePretrainedGame(policy.id);
  if (query.data?.replay) return <Playing policy={policy} game={query.data} replay={query.data.replay} />;
  return (
    <>
      <Header policy={policy} />
      <LoadedGame query={query} />
    </>
  );
}

export function PretrainedPage() {
  const { id } = useParams();
  const query = usePretrained();
  const policy = query.data?.find((one) => one.id === id);
  return (
    <Loaded query={query}>
      {() => (policy ? <PretrainedView key={id} policy={policy} /> : <NotFoundPage />)}
    </Loaded>
  );
}
