import { FileDown } from "lucide-react";
import { useStandaloneMessages } from "@/i18n/standalone";
import { DownloadButton } from "./DownloadButton";

export function HtmlButton({ url, small }: { url: string; small?: boolean }) {
  const t = useStandaloneMessages();
  return <DownloadButton url={url} name="HTML" hint={t.download} icon={FileDown} small={small} />;
}
