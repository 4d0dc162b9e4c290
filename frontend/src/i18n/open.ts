import { useLanguage } from "./language";

const en = {
  subtitle: "Watch a game from your disk. The file is read here in the browser, and is not kept.",
  choose: "Choose a file",
  drop: "Drop a rollout file here",
  help: "Such as one from “evaluate --record”. It needs meta.size, and either a trace, or steps with snake, food, dir and action.",
  refused: (name: string) => `${name} cannot be opened`,
  atStep: (step: string) => `Step ${step}: `,
  downloads: { trace: "Download the game as a short file, which replays it whole", steps: "All steps" },
  /** `{}` stands for the field at fault, or the limit. */
  flaws: {
    unreadable: "It could not be read. Is it a folder, or has it been moved?",
    too_large: "It is over {}. Open the recorded file, which has a short trace in place of every board.",
    not_json: "It is not JSON, or it is cut short.",
    no_meta: "It has no “meta”, so it is not a rollout.",
    size: "“meta.size” must be a whole number from 4 to 64.",
    newer: "It was written by a newer release of Snake Lab.",
    convention: "Its “meta.{}” is not one that Snake Lab uses.",
    no_game: "It has no moves, in either a “trace” or “steps”.",
    snake: "“snake” must be two or more cells of the board, head first, that join up and do not cross.",
    dir: "“dir” must be U, R, D or L, and the way that the snake faces.",
    food: "the food is missing, off the board or on the snake.",
    action: "“action” must be L, S or R.",
    differs: "“{}” is missing, or is not what the moves before it give.",
    contradicts: "“{}” is not what the “trace” gives. If you changed the “steps”, delete the “trace”.",
    lengths: "only one of “steps” and “trace” goes on. If you changed the “steps”, delete the “trace”.",
    ended: "the game has already ended.",
  },
};

const zh: typeof en = {
  subtitle: "回放磁盘上的对局。文件在浏览器中读取，不会被保存。",
  choose: "选择文件",
  drop: "把 rollout 文件拖到这里",
  help: "例如 “evaluate --record” 写出的文件。需要 meta.size，以及 trace，或带有 snake、food、dir 和 action 的 steps。",
  refused: (name) => `无法打开 ${name}`,
  atStep: (step) => `step ${step}：`,
  downloads: { trace: "下载这局的简短文件，可完整回放", steps: "全部步骤" },
  flaws: {
    unreadable: "无法读取：它可能是文件夹，或已被移走。",
    too_large: "文件超过 {}。请打开录制的原文件，它用简短的 trace 代替每一步的局面。",
    not_json: "它不是 JSON，或内容不完整。",
    no_meta: "它没有 “meta”，不是 rollout 文件。",
    size: "“meta.size” 必须是 4 到 64 的整数。",
    newer: "它由更新版本的 Snake Lab 写入。",
    convention: "Snake Lab 不支持它的 “meta.{}”。",
    no_game: "“trace” 和 “steps” 中都没有动作。",
    snake: "“snake” 必须是地图上至少两个格子，蛇头在前，彼此相连且不交叉。",
    dir: "“dir” 必须是 U、R、D 或 L，且与蛇的朝向一致。",
    food: "食物缺失、不在地图内，或落在蛇身上。",
    action: "“action” 必须是 L、S 或 R。",
    differs: "“{}” 缺失，或与之前的动作得出的结果不符。",
    contradicts: "“{}” 与 “trace” 不符。如果你修改过 “steps”，请删除 “trace”。",
    lengths: "“steps” 和 “trace” 中只有一个还在继续。如果你修改过 “steps”，请删除 “trace”。",
    ended: "对局此前已经结束。",
  },
};

export function useOpenMessages() {
  return { en, zh }[useLanguage().language];
}
