import { useQuery } from "@tanstack/react-query";
import { Download, Film } from "lucide-react";
import { useState } from "react";
import { exportUrl, fetchExportSize, type ShownGame } from "@/api/downloads";
import { Button } from "@/components/ui/Button";
import { Dialog } from "@/components/ui/Dialog";
import { DownloadButton } from "@/components/ui/DownloadButton";
import { HtmlButton } from "@/components/ui/HtmlButton";
import { useDownload } from "@/hooks/useDownload";
import { useTheme } from "@/hooks/useTheme";
import { useMessages } from "@/i18n/language";
import { useOpenMessages } from "@/i18n/open";
import { formatBytes } from "@/lib/format";
import { STANDALONE } from "@/lib/standalone";

interface GameDownloadsProps extends ShownGame {
  small?: boolean;
}

function LargeDialog({ shown, size, onClose }: { shown: ShownGame; size: string; onClose: () => void }) {
  const t = useMessages().player.downloads.large;
  const { mutate, isPending } = useDownload();
  return (
    <Dialog
      title={t.question(size)}
      description={t.warning}
      confirm={{ label: t.confirm, busy: isPending }}
      onConfirm={() => mutate(exportUrl("steps", { ...shown, allow_large: true }), { onSettled: onClose })}
      onClose={onClose}
    />
  );
}

/** Its label has the file's size. If that cannot be had, a press brings the server's reason. */
function StepsButton({ small, ...shown }: GameDownloadsProps) {
  const [t, words] = [useMessages(), useOpenMessages().downloads];
  const [asking, setAsking] = useState(false);
  const download = useDownload();
  const queryFn = () => fetchExportSize(shown);
  const { data, isLoading } = useQuery({ queryKey: ["export-size", shown], queryFn, staleTime: Infinity });
  const size = data && formatBytes(data.steps_bytes);
  return (
    <>
      <Button
        className={small ? "compact" : ""}
        icon={Download}
        busy={isLoading || download.isPending}
        hint={[t.player.downloads.steps, size].filter(Boolean).join(" · ")}
        aria-label={t.common.download(words.steps)}
        onClick={() => (data?.is_large ? setAsking(true) : download.mutate(exportUrl("steps", shown)))}
      >
        {words.steps} {size && <span className="muted small">{size}</span>}
      </Button>
      {asking && size && <LargeDialog shown={shown} size={size} onClose={() => setAsking(false)} />}
    </>
  );
}

export function GameDownloads({ small, ...shown }: GameDownloadsProps) {
  const t = useMessages().player.downloads;
  const hint = useOpenMessages().downloads.trace;
  const { theme } = useTheme();
  if (STANDALONE) return null;
  const gif = exportUrl("gif", { ...shown, theme });
  return (
    <>
      <DownloadButton url={exportUrl("trace", shown)} name="JSON" hint={hint} small={small} />
      <StepsButton {...shown} small={small} />
      <DownloadButton url={gif} name="GIF" hint={t.gif} icon={Film} small={small} />
      <HtmlButton url={exportUrl("html", shown)} small={small} />
    </>
  );
}
