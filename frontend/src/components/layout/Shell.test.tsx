import { fireEvent, screen } from "@testing-library/react";
import { openConsole, pass, repliesFor } from "@/testing/console";
import { aStage, IDLE, TRAINING } from "@/testing/samples";

const FRESH = aStage("not_started", "not_started");

async function openThenLoseBackend() {
  vi.useFakeTimers();
  const replies = repliesFor(FRESH);
  const opened = openConsole("/stages/10", replies);
  await pass(100);
  Object.keys(replies).forEach((route) => (replies[route] = undefined));
  return { ...opened, regain: () => Object.assign(replies, repliesFor(FRESH)) };
}

async function passSeconds(count: number) {
  for (let second = 0; second < count; second++) await pass(1000);
}

test("the error bar comes with the third failed poll, and polling then pauses until a retry", async () => {
  const { sent, regain } = await openThenLoseBackend();
  await passSeconds(2);
  expect(screen.queryByRole("alert")).toBeNull();
  await passSeconds(1);
  expect(screen.getByRole("alert")).toHaveTextContent("后端不可用");

  regain();
  const asked = sent.length;
  await passSeconds(5);
  expect(sent).toHaveLength(asked);

  fireEvent.click(screen.getByRole("button", { name: "重试" }));
  await passSeconds(3);
  expect(screen.queryByRole("alert")).toBeNull();
  expect(sent.slice(asked).map(({ route }) => route)).toContain("GET /api/stages/10");
});

test("failures that are not in a row raise no alarm", async () => {
  vi.useFakeTimers();
  let polls = 0;
  const flaky = () => (++polls % 3 === 1 ? [FRESH] : new Response("Bad gateway", { status: 502 }));
  openConsole("/", { ...repliesFor(FRESH), "GET /api/stages": flaky });
  await pass(100);
  await passSeconds(8);

  expect(polls).toBe(9);
  expect(screen.queryByRole("alert")).toBeNull();
});

test("a server that hangs is reported within seconds, and the report goes when it answers", async () => {
  vi.useFakeTimers();
  let answer: (reply: unknown) => void = () => {};
  const hung = new Promise((resolve) => (answer = resolve));
  openConsole("/", { ...repliesFor(FRESH), "GET /api/stages": () => hung });
  await passSeconds(3);
  expect(screen.queryByRole("alert")).toBeNull();
  await passSeconds(2);
  expect(screen.getByRole("alert")).toHaveTextContent("后端没有响应");

  answer([FRESH]);
  await passSeconds(1);
  expect(screen.queryByRole("alert")).toBeNull();
});

test("any page says that a stage is training, what it is doing and how far it is", async () => {
  openConsole("/nowhere", repliesFor(aStage("running", "not_started", { probe: TRAINING })));

  expect(await screen.findByText("正在训练")).toBeVisible();
  expect(screen.getByRole("link", { name: "Stage 10 · BC" })).toHaveAttribute("href", "/stages/10");
  expect(screen.getByRole("progressbar", { name: "采集 rollouts" })).toHaveAttribute("aria-valuenow", "25");
});

test("a run whose process has died is not called training", async () => {
  const probe = { ...IDLE, stale_running: true, phase: "bc" as const };
  openConsole("/nowhere", repliesFor(aStage("running", "not_started", { probe })));

  expect(await screen.findByText("训练进程已丢失")).toBeVisible();
  expect(screen.queryByText("正在训练")).toBeNull();
});

test.each([
  ["zh-TW", "Stage 列表", "zh-CN"],
  ["fr-FR", "Stages", "en"],
])("a browser in %s gets the heading %s", (browser, heading, lang) => {
  openConsole("/", repliesFor(FRESH), browser);

  expect(screen.getByRole("heading", { level: 1 })).toHaveTextContent(heading);
  expect(document.documentElement.lang).toBe(lang);
});
