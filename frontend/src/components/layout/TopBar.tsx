import { Languages, Layers, Moon, Repeat2, Save, Sun } from "lucide-react";
import { Link, useLocation, useMatch } from "react-router";
import { loopLink } from "@/api/evolve";
import { checkpointsLink } from "@/api/links";
import { Button, IconButton } from "@/components/ui/Button";
import { useTheme } from "@/hooks/useTheme";
import { useLanguage, useMessages } from "@/i18n/language";
import { parseWhole } from "@/lib/numbers";

function Navigation() {
  const t = useMessages().nav;
  const { pathname, search } = useLocation();
  const stageInPath = useMatch("/stages/:id")?.params.id;
  const stageId = parseWhole(stageInPath ?? new URLSearchParams(search).get("stage_id"));
  const onStages = pathname === "/" || stageInPath !== undefined;
  return (
    <nav aria-label={t.label}>
      <Link to="/" aria-current={onStages && "page"}>
        <Layers />
        {t.stages}
      </Link>
      <Link to={checkpointsLink(stageId)} aria-current={pathname === "/checkpoints" && "page"}>
        <Save />
        {t.checkpoints}
      </Link>
      <Link to={loopLink()} aria-current={pathname.startsWith(loopLink()) && "page"}>
        <Repeat2 />
        RL Loop
      </Link>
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
