import { useLanguage } from "./language";
import { NAMES_A_DETAIL, ZH_REASONS } from "./reasons";

export interface Refusal {
  reason?: string;
  message: string;
}

const UNREACHABLE_IN_ENGLISH = "The back end did not answer.";

/** The server's message is English, and comes with a stable reason to translate. */
export function useExplain(): (refusal: Refusal) => string {
  const { language } = useLanguage();
  return ({ reason = "", message }) => {
    if (language === "en") return reason === "unreachable" ? UNREACHABLE_IN_ENGLISH : message;
    const translated = ZH_REASONS[reason];
    if (!translated) return message;
    return NAMES_A_DETAIL.includes(reason) ? `${translated}（${message}）` : translated;
  };
}
