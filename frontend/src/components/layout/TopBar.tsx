import { Languages, Moon, Sun } from "lucide-react";
import { Link } from "react-router";
import { Button, IconButton } from "@/components/ui/Button";
import { useTheme } from "@/hooks/useTheme";
import { useLanguage, useMessages } from "@/i18n/language";
import { Navigation } from "./Navigation";

export function Preferences() {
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
