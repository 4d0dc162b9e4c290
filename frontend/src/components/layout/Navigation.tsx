import { ChevronDown } from "lucide-react";
import { type FocusEvent, type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import { Link, useLocation } from "react-router";
import { useMessages } from "@/i18n/language";
import { type Destination, type Group, useGroups } from "./useGroups";

/** Open until Escape, or until a press or the focus goes elsewhere. */
function usePopup() {
  const [open, setOpen] = useState(false);
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const press = ({ target }: PointerEvent) => ref.current?.contains(target as Node) || setOpen(false);
    if (open) document.addEventListener("pointerdown", press);
    return () => document.removeEventListener("pointerdown", press);
  }, [open]);
  const close = () => {
    setOpen(false);
    ref.current?.querySelector("button")?.focus();
  };
  const onKeyDown = ({ key }: KeyboardEvent) => key === "Escape" && close();
  // Safari focuses no link that is clicked, so a focus that goes nowhere must leave the link in place.
  const onBlur = ({ currentTarget, relatedTarget }: FocusEvent) =>
    relatedTarget && !currentTarget.contains(relatedTarget) && setOpen(false);
  return { open, close, toggle: () => setOpen(!open), frame: { ref, onKeyDown, onBlur } };
}

function Entry({ page, onClick }: { page: Destination; onClick: () => void }) {
  const { name, about, icon: Icon, to, paths } = page;
  const isCurrent = paths.test(useLocation().pathname);
  return (
    <Link
      to={to}
      aria-label={name}
      aria-description={about}
      aria-current={isCurrent && "page"}
      onClick={onClick}
    >
      <Icon />
      <strong>{name}</strong>
      <span className="small">{about}</span>
    </Link>
  );
}

function Menu({ group: { name, icon: Icon, pages } }: { group: Group }) {
  const { pathname } = useLocation();
  const { open, close, toggle, frame } = usePopup();
  const id = useId();
  const isCurrent = pages.some(({ paths }) => paths.test(pathname));
  return (
    <div className="nav-group" {...frame}>
      <button type="button" aria-expanded={open} aria-controls={id} aria-current={isCurrent} onClick={toggle}>
        <Icon />
        {name}
        <ChevronDown />
      </button>
      <div id={id} className="nav-menu" hidden={!open}>
        {pages.map((page) => (
          <Entry key={page.name} page={page} onClick={close} />
        ))}
      </div>
    </div>
  );
}

export function Navigation() {
  const t = useMessages().nav;
  return (
    <nav aria-label={t.label}>
      {useGroups().map((group, index) => (
        <Menu key={index} group={group} />
      ))}
    </nav>
  );
}
