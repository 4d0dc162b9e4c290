import "./styles/base.css";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { createBrowserRouter } from "react-router";
import { App } from "./app/App";
import { ROUTES } from "./app/routes";
import { ignoreSecondPresses } from "./lib/secondPress";

ignoreSecondPresses();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App router={createBrowserRouter(ROUTES)} />
  </StrictMode>,
);
