import { Download, type LucideIcon } from "lucide-react";
import { canDownload } from "@/api/standalone";
import { useDownload } from "@/hooks/useDownload";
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
  const { mutate, isPending } = useDownload();
  if (!canDownload(url)) return null;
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
