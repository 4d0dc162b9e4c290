import { createContext, type ReactNode, useEffect, useMemo, useState } from "react";
import { useProvided } from "@/lib/context";
import { recall, remember } from "@/lib/storage";
import { PLAYER_MESSAGES } from "./player";
import { SHELL_MESSAGES } from "./shell";
import { STAGES_MESSAGES } from "./stages";

const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

/** The words that many pages share. */
function sharedIn(language: Language) {
  return { ...SHELL_MESSAGES[language], ...STAGES_MESSAGES[language], ...PLAYER_MESSAGES[language] };
}

export type Messages = ReturnType<typeof sharedIn>;

export const MESSAGES = { en: sharedIn("en"), zh: sharedIn("zh") };

interface LanguageChoice {
  language: Language;
  choose: (language: Language) => void;
}

const LanguageContext = createContext<LanguageChoice | null>(null);

function browserLanguage(): Language {
  const wanted = navigator.languages.map((tag) => LANGUAGES.find((name) => name === tag.split("-")[0]));
  return wanted.find(Boolean) ?? "en";
}

export function LanguageProvider({ children }: { children: ReactNode }) {
  const [language, setLanguage] = useState(() => recall("language", LANGUAGES) ?? browserLanguage());
  useEffect(() => {
    document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
  }, [language]);
  const choice = useMemo(() => {
    const choose = (chosen: Language) => {
      remember("language", chosen);
      setLanguage(chosen);
    };
    return { language, choose };
  }, [language]);
  return <LanguageContext value={choice}>{children}</LanguageContext>;
}

export function useLanguage(): LanguageChoice {
  return useProvided(LanguageContext);
}

export function useMessages(): Messages {
  return MESSAGES[useLanguage().language];
}
