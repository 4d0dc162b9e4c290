import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { type FileGame, FlawedFile, readGameFile } from "@/game/fromFile";
import { decodeJson } from "@/lib/decode";

/** A browser cannot hold a much longer text. */
export const MOST_BYTES = 250_000_000;
/** More than the longest game's trace takes. */
const HEAD_BYTES = 32_000_000;

/** Our long form has its `steps` last, after a trace that gives the same game. */
async function shortFormOf(file: File): Promise<unknown> {
  const head = await file.slice(0, HEAD_BYTES).text();
  const end = head.indexOf(',"steps":[');
  if (end < 0 || head.lastIndexOf('"trace":{', end) < 0) throw new FlawedFile("too_large");
  return JSON.parse(`${head.slice(0, end)}}`);
}

async function read(file: File): Promise<FileGame> {
  try {
    if (file.size > MOST_BYTES) return readGameFile(await shortFormOf(file));
    return readGameFile(decodeJson(new Uint8Array(await file.arrayBuffer())));
  } catch (error) {
    throw error instanceof SyntaxError ? new FlawedFile("not_json") : error;
  }
}

/** Takes a drop anywhere in the window, which the browser would otherwise leave the console for. */
function useDrop(onDrop: (file: File) => void): boolean {
  const [hovering, setHovering] = useState(false);
  const handle = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setHovering(event.type === "dragover");
    const [file] = event.dataTransfer.files;
    if (event.type === "drop" && file) onDrop(file);
  });
  useEffect(() => {
    const kinds = ["dragover", "dragleave", "drop"] as const;
    const listener = (event: DragEvent) => handle(event);
    for (const kind of kinds) window.addEventListener(kind, listener);
    return () => kinds.forEach((kind) => window.removeEventListener(kind, listener));
  }, []);
  return hovering;
}

/** The game that was last opened. It stays when a later file is refused. */
export function useGameFile() {
  const [opened, setOpened] = useState<{ name: string; game: FileGame; count: number } | null>(null);
  const { mutate, isPending, error, variables } = useMutation({ mutationFn: read });
  const open = (file: File) =>
    mutate(file, {
      onSuccess: (game) => setOpened((last) => ({ name: file.name, game, count: (last?.count ?? 0) + 1 })),
    });
  const hovering = useDrop(open);
  return { opened, open, hovering, busy: isPending, refused: error && { name: variables.name, error } };
}
