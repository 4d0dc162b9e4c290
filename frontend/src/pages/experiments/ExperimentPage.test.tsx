import { fireEvent, screen, within } from "@testing-library/react";
import type { Experiment } from "@/api/experiments";
import { openConsole, pass, type Replies, repliesFor } from "@/testing/console";
import { anExperiment, aSetting, aVariant, means } from "@/testing/experiments";
import { aStage } from "@/testing/samples";

function repliesOf(experiment: Experiment): Replies {
  return {
    ...repliesFor(aStage("not_started", "not_started")),
    "GET /api/experiments": [experiment],
    "GET /api/experiments/1": experiment,
    "GET /api/experiments/1/curves": [],
    "GET /api/settings": [aSetting("ppo.lr")],
  };
}

async function passSeconds(count: number) {
  for (let half = 0; half < 2 * count; half++) await pass(500);
}

async function variantRows() {
  return within(await screen.findByRole("table", { name: "Variants" }))
    .getAllByRole("row")
    .slice(1);
}

test("a finished experiment is read once, and is followed again when it is resumed elsewhere", async () => {
  vi.useFakeTimers();
  const replies = repliesOf(anExperiment());
  const { sent } = openConsole("/experiments/1", replies, "en");
  const heavy = () => sent.filter(({ route }) => route.startsWith("GET /api/experiments/1")).length;
  await passSeconds(12);
  expect(heavy()).toBe(2);

  Object.assign(replies, repliesOf(anExperiment({ status: "running", trials_ended: 4 })));
  await passSeconds(10);
  expect(screen.getByRole("button", { name: "Stop" })).toBeVisible();
  expect(heavy()).toBeGreaterThan(4);

  Object.assign(replies, repliesOf(anExperiment()));
  await passSeconds(2);
  const atTheEnd = heavy();
  await passSeconds(12);
  expect(screen.queryByRole("button", { name: "Stop" })).toBeNull();
  expect(heavy()).toBe(atTheEnd);
});

test("an experiment that is removed elsewhere is said to be, and is not asked for again", async () => {
  vi.useFakeTimers();
  const replies = repliesOf(anExperiment());
  const { sent } = openConsole("/experiments/1", replies, "en");
  await passSeconds(2);
  replies["GET /api/experiments"] = [];
  await passSeconds(6);

  expect(screen.getByRole("alert")).toHaveTextContent("This experiment has been removed");
  expect(sent.filter(({ route }) => route.startsWith("GET /api/experiments/1"))).toHaveLength(2);
});

test("by standing, a best that is only the start comes after an earned one, and says so", async () => {
  const variants = [
    aVariant(1, { ...means(null, null), failed: 3 }),
    aVariant(2, { ...means(1), last: means(0.1), best_is_start: 3, collapsed: 2 }),
    aVariant(3, means(0.8, 300)),
    aVariant(4, means(0.8, 250)),
  ];
  openConsole("/experiments/1?sort=standing", repliesOf(anExperiment({ variants })), "en");
  const rows = await variantRows();

  expect(rows.map((row) => row.textContent?.slice(0, 2))).toEqual(["v4", "v3", "v2", "v1"]);
  expect(rows[2]).toHaveTextContent(/Best is the start.*Last collapsed.*100%10\.0%/);
});

test("a long table shows its first rows until all are asked for", async () => {
  const variants = Array.from({ length: 30 }, (_, index) => aVariant(index + 1));
  const { user } = openConsole("/experiments/1", repliesOf(anExperiment({ variants })), "en");
  expect(await variantRows()).toHaveLength(20);

  await user.click(screen.getByText("Show all 30"));
  expect(await variantRows()).toHaveLength(30);
});

test("one estimate is queued at a time, and its answer is not shown for another form", async () => {
  vi.useFakeTimers();
  const estimate = (status: string, seconds: number | null) => ({
    id: "e",
    job: { status },
    phases: 6,
    seconds,
  });
  const replies: Replies = {
    ...repliesOf(anExperiment()),
    "POST /api/experiments/estimates": estimate("queued", null),
  };
  replies["GET /api/experiments/estimates/e"] = estimate("running", null);
  const { posts } = openConsole("/experiments?new=", replies, "en");
  const type = (label: string, value: string) =>
    fireEvent.change(screen.getByLabelText(label), { target: { value } });
  await passSeconds(4);
  type("Boards", "6");
  await passSeconds(3);
  expect(posts()).toHaveLength(1);

  replies["GET /api/experiments/estimates/e"] = estimate("succeeded", 600);
  await passSeconds(4);
  type("Name", "another");
  await passSeconds(2);
  expect(posts().map(({ body }) => body)).toMatchObject([{ sizes: [10] }, { sizes: [6] }]);
  expect(screen.getByText(/About 10.0 min with one job/)).toBeVisible();
  type("Boards", "8");
  expect(screen.queryByText(/About 10.0 min/)).toBeNull();
});
