import type { RouteObject } from "react-router";
import { Shell } from "@/components/layout/Shell";
import { BrokenPage } from "@/pages/BrokenPage";
import { CheckpointsPage } from "@/pages/checkpoints/CheckpointsPage";
import { LoopRunPage } from "@/pages/evolve/LoopRunPage";
import { LoopRunsPage } from "@/pages/evolve/LoopRunsPage";
import { NotFoundPage } from "@/pages/NotFoundPage";
import { RolloutPage } from "@/pages/rollout/RolloutPage";
import { StagePage } from "@/pages/stage/StagePage";
import { StagesPage } from "@/pages/stages/StagesPage";

const PAGES: RouteObject[] = [
  { path: "/", Component: StagesPage },
  { path: "/stages/:id", Component: StagePage },
  { path: "/checkpoints", Component: CheckpointsPage },
  { path: "/rollouts/:id", Component: RolloutPage },
  { path: "/evolve", Component: LoopRunsPage },
  { path: "/evolve/:id", Component: LoopRunPage },
  { path: "*", Component: NotFoundPage },
];

export const ROUTES: RouteObject[] = [
  { Component: Shell, children: [{ ErrorBoundary: BrokenPage, children: PAGES }] },
];
