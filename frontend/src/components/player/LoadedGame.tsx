import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ApiError } from "@/api/client";
import { Failure, Loaded, RetryButton } from "@/components/layout/Loaded";
import type { Replay } from "@/game/types";
import type { Game } from "@/hooks/queries";
import { useMessages } from "@/i18n/language";

interface LoadedGameProps {
  query: UseQueryResult<Game>;
  children?: (replay: Replay) => ReactNode;
}

/** Shows a game, or why it cannot be played. */
export function LoadedGame({ query, children }: LoadedGameProps) {
  const t = useMessages().player;
  const damaged = query.error instanceof ApiError && query.error.reason === "damaged_file";
  const unreadable = (
    <Failure title={t.incomplete} detail={t.incompleteAt("0")}>
      <RetryButton onRetry={query.refetch} busy={query.isFetching} />
    </Failure>
  );
  return (
    <Loaded query={query} failureTitle={damaged ? t.incomplete : t.failed}>
      {({ replay }) => (replay ? children?.(replay) : unreadable)}
    </Loaded>
  );
}
