/**
 * The second half of a double press does nothing, anywhere in the console. No button can see to that for
 * itself: by then another may have taken its place, or a dialog may have opened or closed over the spot.
 */

const DOUBLE_PRESS_MS = 500;
/** How far a hand strays between the two halves. */
const STRAY_PX = 12;

/** Spread on a control that is meant to be pressed again and again, or on a group of them. */
export const REPEATABLE = { "data-repeatable": true };

interface Press {
  at: number;
  /** The key, or where the pointer was. */
  aim: string | Point;
  repeatable: Element | null;
}

interface Point {
  x: number;
  y: number;
}

function pressOf(event: PointerEvent | KeyboardEvent): Press {
  const { target, timeStamp } = event;
  return {
    at: timeStamp,
    aim: event instanceof KeyboardEvent ? event.key : { x: event.clientX, y: event.clientY },
    repeatable: target instanceof Element ? target.closest("[data-repeatable]") : null,
  };
}

/** An arrow key makes a click too, but on the next radio button, so it is never a second press. */
function clicks({ aim }: Press): boolean {
  return typeof aim === "object" || aim === "Enter" || aim === " ";
}

function sameAim(one: Press["aim"] | undefined, other: Press["aim"]): boolean {
  if (typeof one !== "object" || typeof other !== "object") return one === other;
  return Math.hypot(one.x - other.x, one.y - other.y) <= STRAY_PX;
}

/** Listens ahead of every handler on the page. */
export function ignoreSecondPresses(): void {
  let last: Press | null = null;
  let second = false;
  let repeating = false;
  const isSoon = ({ timeStamp }: Event) => last !== null && timeStamp - last.at < DOUBLE_PRESS_MS;
  const down = (event: PointerEvent | KeyboardEvent) => {
    const held = event instanceof KeyboardEvent && event.repeat;
    // A held Enter clicks again and again, but a held Space only once, as it is let go.
    if (!event.isTrusted || (held && event.key === " ")) return;
    const press = pressOf(event);
    repeating = press.repeatable !== null && press.repeatable === last?.repeatable;
    second = !repeating && clicks(press) && (held || (isSoon(event) && sameAim(last?.aim, press.aim)));
    last = press;
    // A dialog closes as soon as a pointer goes down outside it, without waiting for the click.
    if (second && event.type === "pointerdown") event.stopPropagation();
  };
  const click = (event: MouseEvent) => {
    // The browser's own count follows the system's setting, which may allow a slower double click.
    if (!event.isTrusted || repeating || !((second && isSoon(event)) || event.detail > 1)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const move = ({ clientX: x, clientY: y }: PointerEvent) => {
    if (typeof last?.aim === "object" && !sameAim(last.aim, { x, y })) last = null;
  };
  window.addEventListener("pointerdown", down, true);
  window.addEventListener("keydown", down, true);
  window.addEventListener("click", click, true);
  window.addEventListener("pointermove", move, true);
}
