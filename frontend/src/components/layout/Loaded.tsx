import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { ApiError, UNREACHABLE } from "@/api/client";
import { Button } from "@/components/ui/Button";
import { Notice } from "@/components/ui/Notice";
import { Loading, Placeholder } from "@/components/ui/Placeholder";
import { useExplain } from "@/i18n/explain";
import { useMessages } from "@/i18n/language";

export function RetryButton({ onRetry, busy }: { onRetry: () => void; busy?: boolean }) {
  const t = useMessages();
  return (
    <Button icon={RefreshCw} busy={busy} onClick={() => onRetry()}>
      {t.common.retry}
    </Button>
  );
}

export function Failure({
  title,
  detail,
  children,
}: {
  title: string;
  detail?: string;
  children?: ReactNode;
}) {
  return (
    <div className="card">
      <Placeholder alarming icon={CircleAlert} title={title} detail={detail}>
        {children}
      </Placeholder>
    </div>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  failureTitle?: string;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, or why there is none. Data stays when a refresh fails. */
export function Loaded<Data>({ query: { data, error, refetch }, failureTitle, children }: LoadedProps<Data>) {
  const t = useMessages().common;
  const explain = useExplain();
  if (data === undefined && !error) return <Loading />;
  if (data === undefined) {
    return (
      <Failure title={failureTitle ?? t.loadFailed} detail={explain(error as Error)}>
        <RetryButton onRetry={refetch} />
      </Failure>
    );
  }
  // A silent back end is the error bar's to report, after three polls.
  const refused = error instanceof ApiError && error.reason !== UNREACHABLE;
  return (
    <>
      {refused && (
        <Notice tone="danger" title={t.refreshFailed}>
          {explain(error)}
        </Notice>
      )}
      {children(data)}
    </>
  );
}
