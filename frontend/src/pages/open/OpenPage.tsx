import { FileUp, FolderOpen } from "lucide-react";
import { type ChangeEvent, useRef } from "react";
import { PageHeader } from "@/components/layout/PageHeader";
import { Player } from "@/components/player/Player";
import { Summary } from "@/components/player/Summary";
import { Button } from "@/components/ui/Button";
import { Notice } from "@/components/ui/Notice";
import { Placeholder } from "@/components/ui/Placeholder";
import { type FileGame, FlawedFile } from "@/game/fromFile";
import { useReducedMotion } from "@/hooks/useMediaQuery";
import { briskSpeed, usePlayback } from "@/hooks/usePlayback";
import { useMessages } from "@/i18n/language";
import { useOpenMessages } from "@/i18n/open";
import { formatBytes, formatCount } from "@/lib/format";
import { MOST_BYTES, useGameFile } from "./useGameFile";
import "./open.css";

function Chooser({ onChoose, busy }: { onChoose: (file: File) => void; busy: boolean }) {
  const t = useOpenMessages();
  const input = useRef<HTMLInputElement>(null);
  const take = ({ target }: ChangeEvent<HTMLInputElement>) => {
    const [file] = target.files ?? [];
    if (file) onChoose(file);
    // Or the same file could not be chosen again, once it is mended.
    target.value = "";
  };
  return (
    <>
      <Button tone="primary" icon={FolderOpen} busy={busy} onClick={() => input.current?.click()}>
        {t.choose}
      </Button>
      <input ref={input} type="file" hidden onChange={take} />
    </>
  );
}

function Refused({ name, error }: { name: string; error: Error }) {
  const t = useOpenMessages();
  const { flaw, where } = error instanceof FlawedFile ? error : { flaw: "unreadable" as const, where: {} };
  const { step, field = formatBytes(MOST_BYTES) }: FlawedFile["where"] = where;
  return (
    <Notice tone="danger" title={t.refused(name)}>
      {step !== undefined && t.atStep(formatCount(step))}
      {t.flaws[flaw].replace("{}", field)}
    </Notice>
  );
}

function Playing({ game }: { game: FileGame }) {
  const { replay, meta } = game;
  const { length } = replay.moves;
  const playback = usePlayback(length, { playing: !useReducedMotion(), speed: briskSpeed(length) });
  return (
    <Player replay={replay} playback={playback} playedBy={meta.policy ? [meta.policy] : []}>
      <Summary game={game} />
    </Player>
  );
}

export function OpenPage() {
  const t = useOpenMessages();
  const { nav } = useMessages();
  const { opened, open, hovering, busy, refused } = useGameFile();
  return (
    <div className="stack open-page" data-hovering={hovering || undefined}>
      <PageHeader title={opened?.name ?? nav.open} subtitle={opened ? opened.game.meta.policy : t.subtitle}>
        <Chooser onChoose={open} busy={busy} />
      </PageHeader>
      {refused && <Refused {...refused} />}
      {opened ? (
        <Playing key={opened.count} game={opened.game} />
      ) : (
        <div className="card drop-zone">
          <Placeholder icon={FileUp} title={t.drop} detail={t.help} />
        </div>
      )}
    </div>
  );
}
