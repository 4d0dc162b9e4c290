import "@testing-library/jest-dom/vitest";
import { cleanup, configure } from "@testing-library/react";

configure({ asyncUtilTimeout: 20_000 });

class NeverResized {
  observe() {}
  unobserve() {}
  disconnect() {}
}

// jsdom lays nothing out and draws nothing; the browser tests look at real pixels.
beforeEach(() => {
  vi.stubGlobal("ResizeObserver", NeverResized);
  vi.stubGlobal("scrollTo", () => {});
  vi.stubGlobal("matchMedia", (query: string) => ({
    matches: query.includes("reduced-motion"),
    addEventListener() {},
    removeEventListener() {},
  }));
  vi.spyOn(HTMLElement.prototype, "offsetWidth", "get").mockReturnValue(800);
  vi.spyOn(HTMLElement.prototype, "offsetHeight", "get").mockReturnValue(400);
  vi.spyOn(HTMLCanvasElement.prototype, "getContext").mockReturnValue(null);
});

afterEach(() => {
  cleanup();
  vi.useRealTimers();
  localStorage.clear();
});
