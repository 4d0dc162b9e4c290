import { useLanguage } from "./language";
import { EN_REASONS, NAMES_A_DETAIL, ZH_REASONS } from "./reasons";

export interface Refusal {
  reason?: string;
  message: string;
}

/** The server's message is English, and comes with a stable reason to translate. */
export function useExplain(): (refusal: Refusal) => string {
  const { language } = useLanguage();
  return ({ reason = "", message }) => {
    if (language === "en") return EN_REASONS[reason] ?? message;
    const translated = ZH_REASONS[reason];
    if (!translated) return message;
    return NAMES_A_DETAIL.includes(reason) ? `${translated}（${message}）` : translated;
  };
}
