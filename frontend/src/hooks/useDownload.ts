import { useMutation } from "@tanstack/react-query";
import { download } from "@/api/downloads";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { useToasts } from "./useToasts";

/** Saves the file at an address, or tells the user why it could not. */
export function useDownload() {
  const t = useMessages().common;
  const explain = useExplain();
  const { show } = useToasts();
  return useMutation({
    mutationFn: download,
    onError: (error) => show({ tone: "danger", title: t.downloadFailed, detail: explain(error) }),
  });
}
