import { scaleLinear } from "d3-scale";
import type { Theme } from "@/hooks/useTheme";

export interface Palette {
  ground: readonly [string, string];
  groundText: string;
  axisText: string;
  /** The body fades from the neck to the tail, which shows its order. */
  neck: string;
  tail: string;
  bodyText: string;
  head: string;
  headText: string;
  food: string;
  foodText: string;
  crash: string;
}

export const PALETTES: Record<Theme, Palette> = {
  light: {
    ground: ["#f4f5f9", "#eceef4"],
    groundText: "#7b8296",
    axisText: "#5b6274",
    neck: "#4329d6",
    tail: "#13a3b5",
    bodyText: "#ffffff",
    head: "#ffbe1a",
    headText: "#2a1d00",
    food: "#e02d7b",
    foodText: "#ffffff",
    crash: "#171a23",
  },
  dark: {
    ground: ["#1e222c", "#232834"],
    groundText: "#7f889d",
    axisText: "#9da5b8",
    neck: "#7062ff",
    tail: "#0f8c9c",
    bodyText: "#ffffff",
    head: "#ffc933",
    headText: "#2a1d00",
    food: "#f0448f",
    foodText: "#ffffff",
    crash: "#ffffff",
  },
};

/** Returns the body's colour from 0 at the tail to 1 at the neck. */
export function bodyColours({ tail, neck }: Palette): (share: number) => string {
  return scaleLinear([0, 1], [tail, neck]);
}
