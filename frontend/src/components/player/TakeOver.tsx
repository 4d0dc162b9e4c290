import { Gamepad2 } from "lucide-react";
import { useNavigate } from "react-router";
import { PLAY_LINK } from "@/api/play";
import { Button } from "@/components/ui/Button";
import { stateAt } from "@/game/states";
import type { Replay } from "@/game/types";
import { useToasts } from "@/hooks/useToasts";
import { usePlayMessages } from "@/i18n/play";
import { STANDALONE } from "@/lib/standalone";

/** Opens the Play page at a replay's step. A long snake would not fit an address, so it goes with the history. */
export function TakeOver({ replay, step, small }: { replay: Replay; step: number; small?: boolean }) {
  const t = usePlayMessages().takeOver;
  const [navigate, { show }] = [useNavigate(), useToasts()];
  if (STANDALONE) return null;
  const press = () => {
    const start = stateAt(replay, step);
    if (start) void navigate(PLAY_LINK, { state: { start } });
    else show({ tone: "danger", title: t.impossible });
  };
  return (
    <Button className={small ? "compact" : ""} icon={Gamepad2} hint={t.hint} onClick={press}>
      {t.label}
    </Button>
  );
}
