import type { Rollout } from "@/api/types";
import type { EndReason } from "@/game/types";
import bad_move from "./games/bad_move.json";
import body from "./games/body.json";
import printed from "./games/printed.json";
import raised from "./games/raised.json";
import starved from "./games/starved.json";
import step_cap from "./games/step_cap.json";
import too_slow from "./games/too_slow.json";
import unfinished from "./games/unfinished.json";
import wall from "./games/wall.json";
import win from "./games/win.json";

const GAMES = { win, wall, body, starved, step_cap, raised, bad_move, printed, too_slow, unfinished };

/** A rollout file as Python wrote it, with both its trace and its steps. Each call gives a fresh copy. */
export function gameEndingIn(ending: EndReason): Required<Rollout> {
  return structuredClone(GAMES[ending]) as Required<Rollout>;
}
