import "./styles/base.css";
import { createRoot } from "react-dom/client";
import { createHashRouter, createMemoryRouter } from "react-router";
import { contents } from "./api/standalone";
import { App } from "./app/App";
import { standaloneRoutes } from "./app/standaloneRoutes";
import { ignoreSecondPresses } from "./lib/secondPress";

ignoreSecondPresses();

// A frame, such as a notebook's, may have no address to write to.
const createRouter = window.parent === window ? createHashRouter : createMemoryRouter;

const root = createRoot(document.getElementById("root") as HTMLElement);
const router = createRouter(standaloneRoutes(contents()));
// A board draws its numbers once, so the font comes first.
void document.fonts.load("1em Inter").finally(() => root.render(<App router={router} />));
