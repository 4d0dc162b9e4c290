import { ChevronDown } from "lucide-react";
import { type FocusEvent, type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import { Link, useLocation } from "react-router";
import { useMessages } from "@/i18n/language";
import { type Destination, type Group, useGroups } from "./useGroups";

const STRIDES: Record<string, number> = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

/** The arrow keys go round a menu's button and links. */
function moveFocus(event: KeyboardEvent): void {
  const stride = STRIDES[event.key];
  if (!stride) return;
  event.preventDefault();
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("button, a")];
  stops.at((stops.indexOf(event.target as HTMLElement) + stride) % stops.length)?.focus();
}

/** Open until Escape, or until a press or the focus goes elsewhere. */
function usePopup() {
  const [open, setOpen] = useState(false);
  const ref = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const press = ({ target }: PointerEvent) => ref.current?.contains(target as Node) || setOpen(false);
    if (open) document.addEventListener("pointerdown", press);
    return () => document.removeEventListener("pointerdown", press);
  }, [open]);
  // A click does not focus a button in Safari, or on a page that has keys of its own.
  const show = (shown: boolean) => {
    setOpen(shown);
    ref.current?.querySelector("button")?.focus();
  };
  const onKeyDown = (event: KeyboardEvent) =>
    open && (event.key === "Escape" ? show(false) : moveFocus(event));
  // Safari focuses no link that is clicked, so a focus that goes nowhere must leave the link in place.
  const onBlur = ({ currentTarget, relatedTarget }: FocusEvent) =>
    relatedTarget && !currentTarget.contains(relatedTarget) && setOpen(false);
  const frame = { ref, onKeyDown, onBlur, "data-menu-open": open || undefined };
  return { open, close: () => show(false), toggle: () => show(!open), frame };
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
