import { useMutation, type UseQueryResult } from "@tanstack/react-query";
import { Ban, Pencil, Square } from "lucide-react";
import { useParams, useSearchParams } from "react-router";
import { cancelComparison, type Comparison, isUnderWay } from "@/api/comparisons";
import { comparisonHtmlUrl } from "@/api/downloads";
import { comparisonLink } from "@/api/links";
import { Failure, Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Button, LinkButton } from "@/components/ui/Button";
import { Card } from "@/components/ui/Card";
import { HtmlButton } from "@/components/ui/HtmlButton";
import { Meter } from "@/components/ui/Meter";
import { Notice } from "@/components/ui/Notice";
import { Placeholder } from "@/components/ui/Placeholder";
import { useComparison } from "./useComparisons";
import { useCompareMessages } from "@/i18n/compare";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";
import { formatBoard, formatCount } from "@/lib/format";
import { ComparedGameView } from "./ComparedGameView";
import { ComparisonBadge, wasCancelled } from "./ComparisonBadge";
import { Contender } from "./Contender";
import { Findings } from "./Findings";
import { StartsNote } from "./StartsNote";
import { readIndex } from "./useChoice";
import { againLink } from "./useDraft";
import "./compare.css";

function UnderWay({ comparison }: { comparison: Comparison }) {
  const t = useCompareMessages();
  const explain = useExplain();
  const { queued } = useMessages().common;
  const { id, status, progress, policies } = comparison;
  const { mutate, isPending, isSuccess, error } = useMutation({ mutationFn: () => cancelComparison(id) });
  const share = progress.total ? progress.done / progress.total : 0;
  const cancel = (
    <Button icon={Square} busy={isPending || isSuccess} onClick={() => mutate()}>
      {t.cancel}
    </Button>
  );
  return (
    <Card title={status === "queued" ? queued : `${t.playing} ${Math.floor(share * 100)}%`} aside={cancel}>
      <Meter share={share} label={t.playing} />
      {policies.map((_, index) => (
        <Contender key={index} comparison={comparison} index={index} />
      ))}
      <p className="muted small">{t.mayLeave}</p>
      {error && <Notice tone="danger" title={explain(error)} />}
    </Card>
  );
}

function Outcome({ comparison }: { comparison: Comparison }) {
  const t = useCompareMessages();
  const explain = useExplain();
  const { result, error } = comparison;
  if (result) return <Findings comparison={comparison} result={result} />;
  if (isUnderWay(comparison)) return <UnderWay comparison={comparison} />;
  if (!wasCancelled(comparison))
    return <Failure title={t.failed} detail={error ? explain(error) : undefined} />;
  return (
    <div className="card">
      <Placeholder icon={Ban} title={t.cancelled} detail={comparison.policies.join(" · ")} />
    </div>
  );
}

function ComparisonView({ query }: { query: UseQueryResult<Comparison> }) {
  const t = useCompareMessages();
  const { nav } = useMessages();
  const { data } = query;
  return (
    <>
      <PageHeader
        title={data ? t.heading(formatCount(data.games), formatBoard(data.size), data.seed) : t.comparison}
        trail={[{ name: nav.compare, to: comparisonLink() }]}
        badges={data && <ComparisonBadge comparison={data} />}
      >
        {data && (
          <div className="row">
            {data.result && <HtmlButton url={comparisonHtmlUrl(data.id)} />}
            <LinkButton icon={Pencil} to={againLink(data)}>
              {t.again}
            </LinkButton>
          </div>
        )}
      </PageHeader>
      {data && <StartsNote comparison={data} />}
      <Loaded query={query}>{(comparison) => <Outcome comparison={comparison} />}</Loaded>
    </>
  );
}

export function ComparisonPage() {
  const { id = "" } = useParams();
  const [address] = useSearchParams();
  const query = useComparison(id);
  const { data } = query;
  const policy = readIndex(address, "policy", data?.result?.scores.length ?? 0);
  if (!data || policy === undefined) return <ComparisonView key={id} query={query} />;
  const game = readIndex(address, "game", data.games) ?? 0;
  return <ComparedGameView key={[id, policy, game].join()} comparison={data} policy={policy} game={game} />;
}
