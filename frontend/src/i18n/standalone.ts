import { useLanguage } from "./language";

const en = {
  download: "Download one file to send. It opens in a browser, with no Snake Lab and no network",
  saved: (release: string, time: string) => `Saved by Snake Lab ${release} at ${time}.`,
  licenses: "Licenses of the code and the font in this file",
  games: "Games in this file",
  comparedGames: "The file has only these. The scores count every game.",
  trialGames: "Each is its trial's best recorded game, so it may flatter the trial.",
  game: (number: number) => `Game ${number}`,
  bestGame: "The trial's best recorded game",
  repeat: "Repeat it",
  command: "With Snake Lab, and any policies, files and plug-ins that the command names",
};

const zh: typeof en = {
  download: "下载一个可发送的文件。用浏览器即可打开，无需 Snake Lab，也无需联网",
  saved: (release, time) => `由 Snake Lab ${release} 保存于 ${time}。`,
  licenses: "本文件所含代码和字体的许可证",
  games: "本文件中的对局",
  comparedGames: "文件只包含这些对局，成绩则统计了全部对局。",
  trialGames: "每局都是该试验录制的最佳对局，可能好于它的一般水平。",
  game: (number) => `第 ${number} 局`,
  bestGame: "该试验录制的最佳对局",
  repeat: "复现",
  command: "需要 Snake Lab，以及命令中提到的策略、文件和插件",
};

export function useStandaloneMessages() {
  return { en, zh }[useLanguage().language];
}
