import { Navigate, type RouteObject } from "react-router";
import { homeLink } from "@/api/pages";
import type { Contents } from "@/api/standalone";
import { BrokenPage } from "@/pages/BrokenPage";
import { SavedComparison } from "@/pages/standalone/SavedComparison";
import { SavedExperiment } from "@/pages/standalone/SavedExperiment";
import { SavedGame } from "@/pages/standalone/SavedGame";
import { StandaloneShell } from "@/pages/standalone/StandaloneShell";

export function standaloneRoutes({ kind, id }: Contents): RouteObject[] {
  const page = {
    game: { path: "/", element: <SavedGame name={id} title={id} /> },
    comparison: { path: "/compare/:id", Component: SavedComparison },
    experiment: { path: "/experiments/:id", Component: SavedExperiment },
  }[kind];
  const elsewhere = ["/", "*"].map((path) => ({ path, element: <Navigate replace to={homeLink()} /> }));
  return [
    { Component: StandaloneShell, children: [{ ErrorBoundary: BrokenPage, children: [page, ...elsewhere] }] },
  ];
}
