import { Maximize2 } from "lucide-react";
import { useState } from "react";
import { pretrainedLink } from "@/api/links";
import { type Pretrained, TEACHER } from "@/api/policies";
import { Loaded } from "@/components/layout/Loaded";
import { LoadedGame } from "@/components/player/LoadedGame";
import { Showing } from "@/components/player/Showing";
import { CompareLink } from "@/components/policies/CompareLink";
import { Provenance } from "@/components/policies/Provenance";
import { StartFromButton } from "@/components/policies/StartFromButton";
import { Settings, settingsOf } from "@/components/training/Settings";
import { LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Disclosure } from "@/components/ui/Disclosure";
import { Segmented } from "@/components/ui/Segmented";
import { usePretrained, usePretrainedGame } from "@/hooks/usePolicies";
import { useMessages } from "@/i18n/language";
import { usePolicyMessages } from "@/i18n/policies";
import { formatBoard } from "@/lib/format";

const SHOWING_S = 20;

function Exhibit({ policy }: { policy: Pretrained }) {
  const t = useMessages();
  const game = usePretrainedGame(policy.size);
  return (
    <>
      <div className="exhibit">
        <div className="stack tight">
          <LoadedGame query={game}>{(replay) => <Showing replay={replay} seconds={SHOWING_S} />}</LoadedGame>
        </div>
        <div className="stack">
          <h3>{policy.name}</h3>
          <Provenance policy={policy} />
          <div className="row">
            <LinkButton small icon={Maximize2} to={pretrainedLink(policy.size)}>
              {t.stage.openInPlayer}
            </LinkButton>
            <CompareLink small policies={[policy.name, TEACHER]} />
            <StartFromButton small policy={policy.name} />
          </div>
        </div>
      </div>
      <Disclosure title={t.fields.settings}>
        <Settings settings={settingsOf(policy.settings)} />
      </Disclosure>
    </>
  );
}

/** The policies that ship with the package, each playing one of its recorded wins. */
export function PretrainedCard() {
  const t = usePolicyMessages().pretrained;
  const query = usePretrained();
  const [size, setSize] = useState<number>();
  const sizes = query.data?.map((policy) => policy.size) ?? [];
  const shown = query.data?.find((policy) => policy.size === size) ?? query.data?.[0];
  const choice = shown && (
    <Segmented label={t.board} options={sizes} value={shown.size} onChange={setSize} nameOf={formatBoard} />
  );
  return (
    <Card title={t.title} aside={choice}>
      <Loaded query={query}>
        {() => (shown ? <Exhibit key={shown.size} policy={shown} /> : <p className="muted">{t.none}</p>)}
      </Loaded>
    </Card>
  );
}
