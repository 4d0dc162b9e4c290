import { useMutation } from "@tanstack/react-query";
import { Download, type LucideIcon } from "lucide-react";
import { download } from "@/api/downloads";
import { useToasts } from "@/hooks/useToasts";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { Button } from "./Button";

interface DownloadButtonProps {
  url: string;
  /** What kind of file it is. */
  name: string;
  hint?: string;
  icon?: LucideIcon;
  small?: boolean;
}

export function DownloadButton({ url, name, hint, icon = Download, small }: DownloadButtonProps) {
  const t = useMessages().common;
  const explain = useExplain();
  const { show } = useToasts();
  const { mutate, isPending } = useMutation({
    mutationFn: download,
    onError: (error) => show({ tone: "danger", title: t.downloadFailed, detail: explain(error) }),
  });
  return (
    <Button
      className={small ? "compact" : ""}
      icon={icon}
      busy={isPending}
      hint={hint}
      aria-label={t.download(name)}
      onClick={() => mutate(url)}
    >
      {name}
    </Button>
  );
}
