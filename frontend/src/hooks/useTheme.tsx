import { createContext, type ReactNode, useLayoutEffect, useMemo, useState } from "react";
import { useProvided } from "@/lib/context";
import { recall, remember } from "@/lib/storage";
import { useMediaQuery } from "./useMediaQuery";

const THEMES = ["light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

interface ThemeChoice {
  theme: Theme;
  toggle: () => void;
}

const ThemeContext = createContext<ThemeChoice | null>(null);

/** Follows the system until the user chooses. */
export function ThemeProvider({ children }: { children: ReactNode }) {
  const systemIsDark = useMediaQuery("(prefers-color-scheme: dark)");
  const [chosen, setChosen] = useState(() => recall("theme", THEMES));
  const theme = chosen ?? (systemIsDark ? "dark" : "light");
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme;
  }, [theme]);
  const choice = useMemo(() => {
    const toggle = () => {
      const other = theme === "dark" ? "light" : "dark";
      remember("theme", other);
      setChosen(other);
    };
    return { theme, toggle };
  }, [theme]);
  return <ThemeContext value={choice}>{children}</ThemeContext>;
}

export function useTheme(): ThemeChoice {
  return useProvided(ThemeContext);
}
