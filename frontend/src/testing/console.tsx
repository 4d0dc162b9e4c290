import { act, render } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { createMemoryRouter } from "react-router";
import { App } from "@/app/App";
import { ROUTES } from "@/app/routes";
import type { StageDetail } from "@/api/types";

/** Replies by "METHOD /path": a body, a `Response`, or a function of the address. A test may change them. */
export type Replies = Record<string, unknown>;

interface Sent {
  route: string;
  query: Record<string, string>;
  body: unknown;
}

export const RECIPES = {
  default: "standard",
  suggested: "vision",
  recipes: [
    { name: "standard", network: "vit", settings: { vit: { width: 256 } } },
    { name: "vision", network: "vit", settings: { vit: { width: 64 } } },
    { name: "fast", network: "compact", settings: { vit: { width: 256 } } },
  ],
};

export function refusal(status: number, reason: string, message: string): Response {
  return Response.json({ ok: false, error: { code: 4001, reason, message } }, { status });
}

export function repliesFor(stage: StageDetail): Replies {
  return {
    "GET /api/recipes": RECIPES,
    "GET /api/pretrained": [],
    "GET /api/stages": [stage],
    [`GET /api/stages/${stage.stage_id}`]: stage,
  };
}

function answerFetches(replies: Replies): Sent[] {
  const sent: Sent[] = [];
  vi.stubGlobal("fetch", async (asked: Request | string) => {
    const request = typeof asked === "string" ? new Request(window.location.origin + asked) : asked;
    const url = new URL(request.url);
    const route = `${request.method} ${url.pathname}`;
    const text = await request.text();
    sent.push({
      route,
      query: Object.fromEntries(url.searchParams),
      body: text ? JSON.parse(text) : undefined,
    });
    const listed = replies[route];
    if (listed === undefined) throw new TypeError("Failed to fetch");
    const reply: unknown = await (typeof listed === "function" ? listed(url) : listed);
    return reply instanceof Response ? reply.clone() : Response.json(reply);
  });
  return sent;
}

/** Opens the whole console at an address, before a scripted back end. */
export function openConsole(path: string, replies: Replies, language = "zh-CN") {
  vi.spyOn(navigator, "languages", "get").mockReturnValue([language]);
  const sent = answerFetches(replies);
  const router = createMemoryRouter(ROUTES, { initialEntries: [path] });
  render(<App router={router} />);
  return {
    sent,
    user: userEvent.setup({ delay: null }),
    posts: () => sent.filter(({ route }) => route.startsWith("POST")),
    address: () => router.state.location.pathname + router.state.location.search,
  };
}

/** For tests on a fake clock. */
export async function pass(ms: number): Promise<void> {
  await act(() => vi.advanceTimersByTimeAsync(ms));
}
