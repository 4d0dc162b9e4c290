import type { RouteObject } from "react-router";
import { Shell } from "@/components/layout/Shell";
import { BrokenPage } from "@/pages/BrokenPage";
import { CheckpointsPage } from "@/pages/checkpoints/CheckpointsPage";
import { ComparePage } from "@/pages/compare/ComparePage";
import { ComparisonPage } from "@/pages/compare/ComparisonPage";
import { DemoPage } from "@/pages/demos/DemoPage";
import { DemosPage } from "@/pages/demos/DemosPage";
import { SetPage } from "@/pages/demos/SetPage";
import { LoopRunPage } from "@/pages/evolve/LoopRunPage";
import { LoopRunsPage } from "@/pages/evolve/LoopRunsPage";
import { ExperimentPage } from "@/pages/experiments/ExperimentPage";
import { ExperimentsPage } from "@/pages/experiments/ExperimentsPage";
import { HistoryPage } from "@/pages/history/HistoryPage";
import { NotFoundPage } from "@/pages/NotFoundPage";
import { OpenPage } from "@/pages/open/OpenPage";
import { PinsPage } from "@/pages/pins/PinsPage";
import { PlayPage } from "@/pages/play/PlayPage";
import { PretrainedPage } from "@/pages/pretrained/PretrainedPage";
import { RolloutPage } from "@/pages/rollout/RolloutPage";
import { StagePage } from "@/pages/stage/StagePage";
import { StagesPage } from "@/pages/stages/StagesPage";

const PAGES: RouteObject[] = [
  { path: "/", Component: StagesPage },
  { path: "/stages/:id", Component: StagePage },
  { path: "/checkpoints", Component: CheckpointsPage },
  { path: "/rollouts/:id", Component: RolloutPage },
  { path: "/pretrained/:id", Component: PretrainedPage },
  { path: "/history", Component: HistoryPage },
  { path: "/compare", Component: ComparePage },
  { path: "/compare/:id", Component: ComparisonPage },
  { path: "/pins", Component: PinsPage },
  { path: "/open", Component: OpenPage },
  { path: "/evolve", Component: LoopRunsPage },
  { path: "/evolve/:id", Component: LoopRunPage },
  { path: "/experiments", Component: ExperimentsPage },
  { path: "/experiments/:id", Component: ExperimentPage },
  { path: "/play", Component: PlayPage },
  { path: "/demos", Component: DemosPage },
  { path: "/demos/:name", Component: SetPage },
  { path: "/demos/:name/:id", Component: DemoPage },
  { path: "*", Component: NotFoundPage },
];

export const ROUTES: RouteObject[] = [
  { Component: Shell, children: [{ ErrorBoundary: BrokenPage, children: PAGES }] },
];
