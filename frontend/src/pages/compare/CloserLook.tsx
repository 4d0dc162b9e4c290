import { useMutation } from "@tanstack/react-query";
import { Play, SearchCheck } from "lucide-react";
import { useNavigate, useSearchParams } from "react-router";
import { type ComparedGame, explainComparedGame } from "@/api/comparisons";
import { comparedGameLink } from "@/api/links";
import { Button, LinkButton } from "@/components/ui/Button";
import { type EndReason, isDeath } from "@/game/types";
import { useToasts } from "@/hooks/useToasts";
import { useLoopMessages } from "@/i18n/evolve";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { STANDALONE } from "@/lib/standalone";

/** Leads from one side of a pair to the player, which has room for an explanation. */
export function CloserLook({ address, ending }: { address: ComparedGame; ending: EndReason | null }) {
  const t = useLoopMessages().why;
  const { openInPlayer } = useMessages().stage;
  const [[query], navigate, explain, { show }] = [
    useSearchParams(),
    useNavigate(),
    useExplain(),
    useToasts(),
  ];
  const { mutate, isPending } = useMutation({
    mutationFn: () => explainComparedGame(address),
    onError: (error) => show({ tone: "danger", title: t.failed, detail: explain(error) }),
  });
  const ask = () =>
    mutate(undefined, {
      onSuccess: ({ job }) => void navigate(comparedGameLink(address, query, job.job_id)),
    });
  return (
    <div className="row closer-look">
      <LinkButton small icon={Play} to={comparedGameLink(address, query)}>
        {openInPlayer}
      </LinkButton>
      {isDeath(ending) && !STANDALONE && (
        <Button className="compact" icon={SearchCheck} busy={isPending} onClick={ask}>
          {t.ask}
        </Button>
      )}
    </div>
  );
}
