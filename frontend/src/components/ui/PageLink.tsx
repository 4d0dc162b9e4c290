import type { ComponentProps } from "react";
import { Link } from "react-router";
import { hasPage } from "@/api/pages";

/** A link, or only its words in an HTML file that lacks the page. */
export function PageLink(props: ComponentProps<typeof Link> & { to: string }) {
  const { to, className, children } = props;
  return hasPage(to) ? <Link {...props} /> : <span className={className}>{children}</span>;
}
