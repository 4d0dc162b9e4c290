import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { hasPage } from "@/api/pages";
import { useTitle } from "./useTitle";
import { useMessages } from "@/i18n/language";

interface PageHeaderProps {
  title: string;
  subtitle?: string;
  /** The pages above this one. */
  trail?: { name: string; to: string }[];
  badges?: ReactNode;
  /** The page's controls. */
  children?: ReactNode;
}

function Trail({ trail }: Required<Pick<PageHeaderProps, "trail">>) {
  const t = useMessages();
  const pages = trail.filter(({ to }) => hasPage(to));
  if (pages.length === 0) return null;
  return (
    <nav className="trail" aria-label={t.nav.trail}>
      {pages.map(({ name, to }) => (
        <span key={to}>
          <Link to={to}>{name}</Link>
          <ChevronRight />
        </span>
      ))}
    </nav>
  );
}

export function PageHeader({ title, subtitle, trail, badges, children }: PageHeaderProps) {
  useTitle(title);
  return (
    <div className="page-header row spread">
      <div>
        <div className="row">
          {trail && <Trail trail={trail} />}
          <h1>{title}</h1>
          {badges}
        </div>
        {subtitle && <p className="muted">{subtitle}</p>}
      </div>
      {children}
    </div>
  );
}
