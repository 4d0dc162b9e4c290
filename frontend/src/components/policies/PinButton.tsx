import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Pin } from "lucide-react";
import { useState } from "react";
import { addPin } from "@/api/policies";
import { Button } from "@/components/ui/Button";
import { Dialog } from "@/components/ui/Dialog";
import { TextField } from "@/components/ui/TextField";
import { useToasts } from "@/hooks/useToasts";
import { usePolicyMessages } from "@/i18n/policies";

function PinDialog({ policy, onClose }: { policy: string; onClose: () => void }) {
  const t = usePolicyMessages().pins;
  const client = useQueryClient();
  const { show } = useToasts();
  const [name, setName] = useState("");
  const { mutate, isPending, error } = useMutation({
    mutationFn: () => addPin(policy, name.trim()),
    onSuccess: (pin) => {
      void client.invalidateQueries({ queryKey: ["pins"] });
      show({ tone: "success", title: t.pinned(pin.name) });
      onClose();
    },
  });
  return (
    <Dialog
      title={t.pinTitle(policy)}
      description={t.pinHelp}
      confirm={{ label: t.pin, busy: isPending, refusal: name.trim() ? undefined : t.unnamed }}
      error={error}
      onConfirm={mutate}
      onClose={onClose}
    >
      <TextField label={t.name} placeholder={t.example} value={name} onChange={setName} />
    </Dialog>
  );
}

interface PinButtonProps {
  policy: string;
  refusal?: string;
  small?: boolean;
  onUse?: () => void;
}

export function PinButton({ policy, refusal, small, onUse }: PinButtonProps) {
  const t = usePolicyMessages().pins;
  const [asking, setAsking] = useState(false);
  const ask = () => {
    onUse?.();
    setAsking(true);
  };
  return (
    <>
      <Button className={small ? "compact" : ""} icon={Pin} refusal={refusal} onClick={ask}>
        {t.pin}
      </Button>
      {asking && <PinDialog policy={policy} onClose={() => setAsking(false)} />}
    </>
  );
}
