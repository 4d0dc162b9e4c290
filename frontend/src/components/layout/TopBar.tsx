import { ChartLine, Languages, Layers, Moon, Pin, Repeat2, Save, Scale, Sun } from "lucide-react";
import { Link, useLocation, useMatch } from "react-router";
import { loopLink } from "@/api/evolve";
import { checkpointsLink, comparisonLink, historyLink, PINS_LINK } from "@/api/links";
import { Button, IconButton } from "@/components/ui/Button";
import { useTheme } from "@/hooks/useTheme";
import { useLanguage, useMessages } from "@/i18n/language";
import { parseWhole } from "@/lib/numbers";

function useDestinations() {
  const t = useMessages().nav;
  const { search } = useLocation();
  const stageInPath = useMatch("/stages/:id")?.params.id;
  const stageId = parseWhole(stageInPath ?? new URLSearchParams(search).get("stage_id"));
  return [
    { name: t.stages, icon: Layers, to: "/", paths: /^\/($|stages|pretrained)/ },
    { name: t.checkpoints, icon: Save, to: checkpointsLink(stageId), paths: /^\/checkpoints/ },
    { name: t.history, icon: ChartLine, to: historyLink(stageId), paths: /^\/history/ },
    { name: t.compare, icon: Scale, to: comparisonLink(), paths: /^\/compare/ },
    { name: t.pins, icon: Pin, to: PINS_LINK, paths: /^\/pins/ },
    { name: "RL Loop", icon: Repeat2, to: loopLink(), paths: /^\/evolve/ },
  ];
}

function Navigation() {
  const t = useMessages().nav;
  const { pathname } = useLocation();
  return (
    <nav aria-label={t.label}>
      {useDestinations().map(({ name, icon: Icon, to, paths }) => (
        <Link key={name} to={to} aria-current={paths.test(pathname) && "page"}>
          <Icon />
          {name}
        </Link>
      ))}
    </nav>
  );
}

function Preferences() {
  const t = useMessages().nav;
  const { language, choose } = useLanguage();
  const { theme, toggle } = useTheme();
  const otherLanguage = language === "en" ? "zh" : "en";
  return (
    <div className="preferences">
      <Button tone="quiet" icon={Languages} lang={otherLanguage} onClick={() => choose(otherLanguage)}>
        {t.otherLanguage}
      </Button>
      <IconButton
        label={t.toTheme[theme === "dark" ? "light" : "dark"]}
        icon={theme === "dark" ? Sun : Moon}
        onClick={toggle}
      />
    </div>
  );
}

export function TopBar() {
  return (
    <div className="top-bar">
      <div className="page-width">
        <Link className="brand" to="/">
          <img src={`${import.meta.env.BASE_URL}logo.svg`} alt="" width={26} height={26} />
          <span>Snake Lab</span>
        </Link>
        <Navigation />
        <Preferences />
      </div>
    </div>
  );
}
