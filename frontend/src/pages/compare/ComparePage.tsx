import { useLocation } from "react-router";
import { Loaded } from "@/components/layout/Loaded";
import { PageHeader } from "@/components/layout/PageHeader";
import { Card } from "@/components/ui/Card";
import { useComparisons } from "./useComparisons";
import { usePolicies } from "@/hooks/usePolicies";
import { useCompareMessages } from "@/i18n/compare";
import { useMessages } from "@/i18n/language";
import { CompareForm } from "./CompareForm";
import { ComparisonList } from "./ComparisonList";
import "./compare.css";

export function ComparePage() {
  const t = useCompareMessages();
  const { nav } = useMessages();
  const { search } = useLocation();
  const [policies, comparisons] = [usePolicies(), useComparisons()];
  return (
    <>
      <PageHeader title={nav.compare} subtitle={t.subtitle} />
      <Card title={t.form.title}>
        <Loaded query={policies}>{(listed) => <CompareForm key={search} policies={listed} />}</Loaded>
      </Card>
      <Card title={t.list.title} flush>
        <Loaded query={comparisons}>{(listed) => <ComparisonList comparisons={listed} />}</Loaded>
      </Card>
    </>
  );
}
