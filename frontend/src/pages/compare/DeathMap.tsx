import { useSearchParams } from "react-router";
import type { Comparison, Patterns } from "@/api/comparisons";
import { comparedGameLink } from "@/api/links";
import { hasComparedGame } from "@/api/pages";
import { PageLink } from "@/components/ui/PageLink";
import { useCompareMessages } from "@/i18n/compare";
import { formatCount } from "@/lib/format";
import { Contender } from "./Contender";

const CELLS_LISTED = 3;
/** On a larger board a cell has no room for its count. */
const LARGEST_NUMBERED = 16;

interface DeathMapProps {
  comparison: Comparison;
  policy: number;
  deaths: Patterns["deaths"];
}

function Cells({ comparison: { size, policies }, policy, deaths }: DeathMapProps) {
  const t = useCompareMessages().patterns;
  const most = Math.max(...deaths.map(({ games }) => games.length));
  const lines = Array.from({ length: size + 1 }, (_, at) => `M${at} 0V${size}M0 ${at}H${size}`);
  return (
    <svg
      className="death-map"
      viewBox={`0 0 ${size} ${size}`}
      role="img"
      aria-label={t.map(policies[policy] ?? "")}
    >
      <path d={lines.join("")} />
      {deaths.map(({ cell, games: { length } }) => (
        <g key={cell.join()} transform={`translate(${cell.join()})`}>
          <title>{t.cell(cell.join(", "), formatCount(length))}</title>
          <rect width={1} height={1} fillOpacity={0.2 + (0.8 * length) / most} />
          {size <= LARGEST_NUMBERED && (
            <text x={0.5} y={0.5} className={length / most > 0.7 ? "deep" : ""}>
              {length}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}

/** Where a policy's head was when it died, with a game to watch for each of the worst cells. */
export function DeathMap(props: DeathMapProps) {
  const t = useCompareMessages().patterns;
  const { comparison, policy, deaths } = props;
  const [query] = useSearchParams();
  const total = deaths.reduce((sum, { games }) => sum + games.length, 0);
  const worst = deaths.toSorted((one, other) => other.games.length - one.games.length).slice(0, CELLS_LISTED);
  return (
    <div className="stack tight deaths">
      <Contender comparison={comparison} index={policy} />
      <Cells {...props} />
      <p className="small">{t.died(formatCount(total), formatCount(comparison.games))}</p>
      {worst.map(({ cell, games }) => {
        const address = { comparison_id: comparison.id, policy, game: games[0] ?? 0 };
        return (
          <PageLink key={cell.join()} className="small figure" to={comparedGameLink(address, query)}>
            {t.cell(cell.join(", "), formatCount(games.length))}
            {hasComparedGame(address) && ` · ${t.watch}`}
          </PageLink>
        );
      })}
    </div>
  );
}
