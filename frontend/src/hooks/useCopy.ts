import { useMessages } from "@/i18n/language";
import { useToasts } from "./useToasts";

/** Returns a function that puts a text on the clipboard, and then says `done`. */
export function useCopy(done: string): (text: string) => Promise<void> {
  const t = useMessages().common;
  const { show } = useToasts();
  return async (text) => {
    try {
      await navigator.clipboard.writeText(text);
      show({ tone: "success", title: done });
    } catch {
      // A page served over plain HTTP from another machine has no clipboard.
      show({ tone: "danger", title: t.notCopied, detail: text });
    }
  };
}
