import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "react-router";
import { hasPage } from "@/api/pages";
import { Hint } from "./Hint";
import "./controls.css";

type Tone = "plain" | "primary" | "danger" | "quiet" | "greyed";

interface ButtonProps extends ComponentProps<"button"> {
  tone?: Tone;
  icon?: LucideIcon;
  busy?: boolean;
  hint?: string;
  /** Why the button cannot be used. It stays focusable, so that the reason can be read by keyboard. */
  refusal?: string;
}

export function Button(props: ButtonProps) {
  const {
    tone = "plain",
    icon: Icon,
    busy,
    hint,
    refusal,
    className = "",
    children,
    onClick,
    ...rest
  } = props;
  const inert = Boolean(refusal) || Boolean(busy);
  return (
    <Hint text={refusal ?? hint}>
      <button
        type="button"
        className={`button ${inert ? "greyed" : tone} ${children ? "" : "square"} ${className}`}
        aria-disabled={inert || undefined}
        aria-busy={busy || undefined}
        aria-description={refusal}
        onClick={inert ? (event) => event.preventDefault() : onClick}
        {...rest}
      >
        {busy ? <LoaderCircle className="spinning" /> : Icon && <Icon />}
        {children}
      </button>
    </Hint>
  );
}

export function IconButton({ label, ...rest }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button tone="quiet" aria-label={label} hint={label} {...rest} />;
}

interface LinkButtonProps extends ComponentProps<typeof Link> {
  to: string;
  tone?: Tone;
  icon?: LucideIcon;
  small?: boolean;
}

export function LinkButton({ tone = "plain", icon: Icon, small, children, ...rest }: LinkButtonProps) {
  if (!hasPage(rest.to)) return null;
  return (
    <Link className={`button ${tone} ${small ? "compact" : ""}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}
