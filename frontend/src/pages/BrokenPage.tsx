import { useRouteError } from "react-router";
import { Failure, RetryButton } from "@/components/layout/Loaded";
import { useMessages } from "@/i18n/language";

/** Stands in for a page that threw, so that the navigation and the banners stay. */
export function BrokenPage() {
  const t = useMessages();
  return (
    <Failure title={t.nav.broken} detail={String(useRouteError())}>
      <RetryButton onRetry={() => window.location.reload()} />
    </Failure>
  );
}
