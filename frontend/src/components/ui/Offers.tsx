import { useId } from "react";
import "./controls.css";

export interface Offer<Value> {
  value: Value;
  name: string;
  detail: string;
  /** A word beside the name that sets this one apart. */
  tag?: string;
  disabled?: boolean;
}

interface OffersProps<Value> {
  label: string;
  offers: readonly Offer<Value>[];
  value: Value | undefined;
  onChange: (value: Value) => void;
  /** Side by side, where there is room. */
  across?: boolean;
}

/** A choice of one, where each option needs a line of explanation. */
export function Offers<Value extends string>({ label, offers, value, onChange, across }: OffersProps<Value>) {
  const group = useId();
  return (
    <div className={across ? "offers-across" : "stack tight"} role="radiogroup" aria-label={label}>
      {offers.map((offer) => (
        <label key={offer.value} className="offer">
          <input
            type="radio"
            name={group}
            checked={offer.value === value}
            disabled={offer.disabled}
            onChange={() => onChange(offer.value)}
          />
          <strong>
            {offer.name} {offer.tag && <span className="offer-tag small">{offer.tag}</span>}
          </strong>
          <span className="muted small">{offer.detail}</span>
        </label>
      ))}
    </div>
  );
}
