import { Link } from "react-router";
import { demosLink, isSameSet } from "@/api/demos";
import { experimentLink } from "@/api/links";
import { useDemoSets } from "@/hooks/useDemos";
import { useExperiments } from "@/hooks/useExperiments";
import { useDemoMessages } from "@/i18n/demos";
import "./demos.css";

/** A set that has been removed is named, with no link. */
export function SetLinks({ names }: { names: string[] }) {
  const t = useDemoMessages().clone;
  const sets = useDemoSets().data ?? [];
  return (
    <p className="row clone-links">
      <span className="muted">{t.source}</span>
      {names.map((name) =>
        sets.some((set) => isSameSet(set.name, name)) ? (
          <Link key={name} className="wrapping" to={demosLink(name)}>
            {name}
          </Link>
        ) : (
          <span key={name} className="wrapping">
            {name}
          </span>
        ),
      )}
    </p>
  );
}

export function CloneLinks({ set }: { set: string }) {
  const t = useDemoMessages().clone;
  const clones = (useExperiments().data ?? []).filter(({ design, vary }) =>
    [design?.settings["bc.demos"], ...(vary?.["bc.demos"] ?? [])].some(
      (name) => name && isSameSet(String(name), set),
    ),
  );
  if (clones.length === 0) return null;
  return (
    <div className="card">
      <p className="row clone-links">
        <span className="muted">{t.all}</span>
        {clones.map(({ number, name }) => (
          <Link key={number} className="wrapping" to={experimentLink(number)}>
            {name}
          </Link>
        ))}
      </p>
    </div>
  );
}
