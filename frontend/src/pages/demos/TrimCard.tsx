import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Scissors } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { type DemoAddress, demosLink, trimDemo } from "@/api/demos";
import { Button } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { Dialog } from "@/components/ui/Dialog";
import type { Playback } from "@/hooks/usePlayback";
import { useToasts } from "@/hooks/useToasts";
import { useDemoMessages } from "@/i18n/demos";
import { formatCount } from "@/lib/format";

export interface Kept {
  start: number;
  stop: number;
}

interface TrimProps {
  address: DemoAddress;
  playback: Playback;
  kept: Kept;
}

function TrimDialog({ address, playback, kept, onClose }: TrimProps & { onClose: () => void }) {
  const t = useDemoMessages().trim;
  const [client, navigate, { show }] = [useQueryClient(), useNavigate(), useToasts()];
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => trimDemo(address, kept),
    onSuccess: (set) => {
      client.setQueryData(["demo-set", address.name], set);
      const twin = set.games.findIndex(({ id }) => id === set.game_id) + 1;
      show({ tone: "success", title: set.is_new ? t.done : t.merged(twin) });
      // The old id names no game any more.
      void navigate(`${demosLink(address.name, set.game_id ?? "")}?step=0`, { replace: true });
    },
  });
  return (
    <Dialog
      title={t.question(formatCount(kept.stop - kept.start), formatCount(playback.lastStep))}
      description={t.warning}
      confirm={{ label: t.button, danger: true, busy: isPending }}
      error={error}
      onConfirm={mutate}
      onClose={onClose}
    />
  );
}

export function TrimCard({ onChange, ...props }: TrimProps & { onChange: (kept: Kept) => void }) {
  const t = useDemoMessages().trim;
  const { kept, playback } = props;
  const [asking, setAsking] = useState(false);
  const moves = kept.stop - kept.start;
  const refusal = moves === playback.lastStep ? t.whole : moves < 1 ? t.empty : undefined;
  const trim = (
    <Button className="compact" icon={Scissors} refusal={refusal} onClick={() => setAsking(true)}>
      {t.button}
    </Button>
  );
  return (
    <Card title={t.title} aside={trim}>
      <div className="row">
        <Button onClick={() => onChange({ ...kept, start: playback.step })}>{t.from}</Button>
        <Button onClick={() => onChange({ ...kept, stop: playback.step })}>{t.to}</Button>
      </div>
      <p className="muted small" role="status">
        {refusal ?? t.kept(formatCount(kept.start), formatCount(kept.stop))}
      </p>
      {asking && <TrimDialog {...props} onClose={() => setAsking(false)} />}
    </Card>
  );
}
