/** The game on the board and the unsaved ones that gave way to it, kept in the browser. */

import { isSize, positionFrom } from "@/game/states";
import { recallText, remember } from "@/lib/storage";
import { newGame, type OwnGame, type Stretch, unsavedSteps } from "./games";

const KEY = "play";
const FIRST_SIZE = 10;

/** The first is on the board, and the others are newest first. */
export type Games = readonly [OwnGame, ...OwnGame[]];

function isStretch({ start, actions }: Stretch, size: number): boolean {
  const begins = start === undefined || positionFrom(start, 0)?.size === size;
  return begins && typeof actions === "string" && /^[LSR]*$/.test(actions);
}

/** Earlier releases kept, in place of `sent`, how many of each stretch's moves were `saved`. */
type KeptGame = Omit<OwnGame, "sent"> & { sent?: Stretch[] };

function readGame(value: unknown): OwnGame[] {
  try {
    const { id, size, seed, stretches, sent } = value as KeptGame;
    const saved = ({ start, actions, saved = 0 }: Stretch & { saved?: number }) => ({
      start,
      actions: actions.slice(0, saved),
    });
    const game = { id, size, seed, stretches, sent: sent ?? stretches.map(saved) };
    const isNamed = typeof id === "string" && isSize(size) && Number.isSafeInteger(seed) && seed >= 0;
    const isWhole =
      stretches.length > 0 && [...stretches, ...game.sent].every((stretch) => isStretch(stretch, size));
    return isNamed && isWhole ? [game] : [];
  } catch {
    return [];
  }
}

function recallGames(): Games | null {
  try {
    const [first, ...others] = (JSON.parse(recallText(KEY) ?? "[]") as unknown[]).flatMap(readGame);
    return first ? [first, ...others] : null;
  } catch {
    return null;
  }
}

export class Desk {
  private games: Games = recallGames() ?? [newGame(FIRST_SIZE)];
  private readonly listeners = new Set<() => void>();
  /** False once the browser has refused to keep the games. */
  isKept = true;

  read = (): Games => this.games;

  /** Another tab's changes are taken in, so that neither writes over the other's games. */
  subscribe = (listener: () => void) => {
    const reread = ({ key }: StorageEvent) => {
      if (!key?.endsWith(`.${KEY}`)) return;
      this.games = recallGames() ?? this.games;
      listener();
    };
    this.listeners.add(listener);
    window.addEventListener("storage", reread);
    return () => {
      this.listeners.delete(listener);
      window.removeEventListener("storage", reread);
    };
  };

  /** Changes the game on the board, or the one with that `id`. */
  change(changed: (game: OwnGame) => OwnGame, id = this.games[0].id): void {
    // A save may end after its page has closed, when this copy no longer hears of changes.
    const games = (this.listeners.size === 0 && recallGames()) || this.games;
    this.write(games.map((game) => (game.id === id ? changed(game) : game)));
  }

  /** Puts a game on the board, and the one that was there aside. */
  open(game: OwnGame): void {
    this.write([game, ...this.games.filter(({ id }) => id !== game.id)]);
  }

  discardAside(): void {
    this.write([this.games[0]]);
  }

  private write([first, ...others]: readonly OwnGame[]): void {
    this.games = [first as OwnGame, ...others.filter((game) => unsavedSteps(game) > 0)];
    this.isKept = remember(KEY, JSON.stringify(this.games));
    for (const listener of this.listeners) listener();
  }
}
