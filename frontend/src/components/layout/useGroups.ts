import {
  ChartColumn,
  ChartLine,
  Dumbbell,
  FlaskConical,
  FolderOpen,
  Gamepad2,
  Layers,
  Library,
  type LucideIcon,
  Pin,
  Repeat2,
  Save,
  Scale,
} from "lucide-react";
import { useLocation, useMatch } from "react-router";
import { demosLink } from "@/api/demos";
import { loopLink } from "@/api/evolve";
import {
  checkpointsLink,
  comparisonLink,
  experimentLink,
  historyLink,
  OPEN_LINK,
  PINS_LINK,
  type Place,
  readPhase,
  readTrial,
} from "@/api/links";
import { trialIn } from "@/api/phases";
import { PLAY_LINK } from "@/api/play";
import { useMessages } from "@/i18n/language";
import { parseWhole } from "@/lib/numbers";

export interface Destination {
  name: string;
  about: string;
  icon: LucideIcon;
  to: string;
  /** The addresses at which it is the current page. */
  paths: RegExp;
}

export interface Group {
  name: string;
  icon: LucideIcon;
  pages: Destination[];
}

/** The stage or the trial's phase that the page is about, so that the links stay with it. */
function usePlace(): Place | undefined {
  const query = new URLSearchParams(useLocation().search);
  const stage_id = parseWhole(useMatch("/stages/:id")?.params.id ?? query.get("stage_id"));
  const trial = readTrial(query);
  return stage_id === null ? undefined : { stage_id, trial, phase: trial ? readPhase(query) : undefined };
}

/** From an experiment or one of its trials, Compare opens with that experiment's policies. */
function useCompareLink(place: Place | undefined): string {
  const experiment =
    /^\d+/.exec(useMatch("/experiments/:id")?.params.id ?? "")?.[0] ?? trialIn(place?.trial)?.number;
  return comparisonLink() + (experiment ? `?experiment=${experiment}` : "");
}

/** The top bar's menus. A phone has room for three. */
export function useGroups(): Group[] {
  const t = useMessages().nav;
  const place = usePlace();
  const compareLink = useCompareLink(place);
  const page = (key: keyof typeof t.about, icon: LucideIcon, to: string, paths: RegExp) => {
    return { name: t[key], about: t.about[key], icon, to, paths };
  };
  const training = [
    page("stages", Layers, "/", /^\/($|stages|pretrained)/),
    page("experiments", FlaskConical, experimentLink(), /^\/experiments/),
    page("loop", Repeat2, loopLink(), /^\/evolve/),
  ];
  const results = [
    page("checkpoints", Save, checkpointsLink(place), /^\/checkpoints/),
    page("history", ChartLine, historyLink(place), /^\/history/),
    page("compare", Scale, compareLink, /^\/compare/),
    page("pins", Pin, PINS_LINK, /^\/pins/),
    page("open", FolderOpen, OPEN_LINK, /^\/open/),
  ];
  const playing = [
    page("play", Gamepad2, PLAY_LINK, /^\/play/),
    page("demos", Library, demosLink(), /^\/demos/),
  ];
  return [
    { name: t.train, icon: Dumbbell, pages: training },
    { name: t.results, icon: ChartColumn, pages: results },
    { name: t.play, icon: Gamepad2, pages: playing },
  ];
}
