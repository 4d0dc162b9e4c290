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

function Name({ policy: { name, recipe } }: { policy: Pretrained }) {
  const family = usePolicyMessages().pretrained.families[recipe];
  return (
    <div>
      <h3>{name}</h3>
      {family && <p className="muted small">{family}</p>}
    </div>
  );
}

function Exhibit({ policy }: { policy: Pretrained }) {
  const t = useMessages();
  const game = usePretrainedGame(policy.id);
  return (
    <>
      <div className="exhibit">
        <div className="stack tight">
          <LoadedGame query={game}>{(replay) => <Showing replay={replay} seconds={SHOWING_S} />}</LoadedGame>
        </div>
        <div className="stack">
          <Name policy={policy} />
          <Provenance policy={policy} />
          <div className="row">
            <LinkButton small icon={Maximize2} to={pretrainedLink(policy.id)}>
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

interface ChoiceProps {
  policies: Pretrained[];
  shown: Pretrained;
  onChange: (id: string | undefined) => void;
}

/** By recipe and by board. Changing the recipe keeps the board, where that recipe has it. */
function Choice({ policies, shown, onChange }: ChoiceProps) {
  const t = usePolicyMessages().pretrained;
  const label = useMessages().controls.recipe;
  const recipes = [...new Set(policies.map(({ recipe }) => recipe))];
  const familyOf = (name: string) => policies.filter(({ recipe }) => recipe === name);
  const boardOf = ({ id, size }: Pretrained) => (id.endsWith("any") ? t.anyBoard : formatBoard(size));
  const show = (recipe: string, board: string) => {
    const family = familyOf(recipe);
    onChange((family.find((policy) => boardOf(policy) === board) ?? family[0])?.id);
  };
  const boards = familyOf(shown.recipe).map(boardOf);
  const byRecipe = { value: shown.recipe, onChange: (recipe: string) => show(recipe, boardOf(shown)) };
  const byBoard = { value: boardOf(shown), onChange: (board: string) => show(shown.recipe, board) };
  return (
    <div className="row">
      {recipes.length > 1 && <Segmented label={label} options={recipes} nameOf={String} {...byRecipe} />}
      <Segmented label={t.board} options={boards} nameOf={String} {...byBoard} />
    </div>
  );
}

/** The policies that ship with the package, each playing one of its recorded wins. */
export function PretrainedCard() {
  const t = usePolicyMessages().pretrained;
  const query = usePretrained();
  const [id, setId] = useState<string>();
  const policies = query.data ?? [];
  const shown = policies.find((policy) => policy.id === id) ?? policies[0];
  const choice = shown && <Choice policies={policies} shown={shown} onChange={setId} />;
  return (
    <Card title={t.title} aside={choice}>
      <Loaded query={query}>
        {() => (shown ? <Exhibit key={shown.id} policy={shown} /> : <p className="muted">{t.none}</p>)}
      </Loaded>
    </Card>
  );
}
