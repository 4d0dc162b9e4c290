import { Film } from "lucide-react";
import { exportUrl } from "@/api/downloads";
import { DownloadButton } from "@/components/ui/DownloadButton";
import { useTheme } from "@/hooks/useTheme";
import { useMessages } from "@/i18n/language";

/** `game` is the name that the `export` command knows it by. */
export function GameDownloads({ game, small }: { game: string; small?: boolean }) {
  const t = useMessages().player.downloads;
  const { theme } = useTheme();
  return (
    <>
      <DownloadButton url={exportUrl("steps", { game })} name="JSON" hint={t.steps} small={small} />
      <DownloadButton
        url={exportUrl("gif", { game, theme })}
        name="GIF"
        hint={t.gif}
        icon={Film}
        small={small}
      />
    </>
  );
}
