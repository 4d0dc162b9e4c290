import { fireEvent, render, screen } from "@testing-library/react";
import { Providers } from "@/app/Providers";
import { formatMetric } from "@/lib/format";
import { LineChart } from "./LineChart";
import { layOut } from "./plot";

const SIZE = { width: 800, height: 400 };
const BOTH = [{ metric: "ppo_loss" }, { metric: "reward_mean" }];
const SAMPLES = [
  { episode: 1, ppo_loss: 900, reward_mean: 0.01, coverage: 0.25 },
  { episode: 2, partial: true },
  { episode: 3, ppo_loss: 100, reward_mean: 0.09, coverage: 0.5, kl: 0.004 },
];

test("two metrics of very different sizes each use most of the height", () => {
  const { lines, top, bottom } = layOut(SAMPLES, BOTH, SIZE);
  const spans = lines.map(({ points: [first, last] }) => Math.abs((first?.y ?? 0) - (last?.y ?? 0)));

  expect(lines.map(({ points }) => points.map(({ episode }) => episode))).toEqual([
    [1, 3],
    [1, 3],
  ]);
  expect(Math.min(...spans)).toBeGreaterThan(0.7 * (bottom - top));
});

test.each([[[0]], [[-3, -3]], [[2, 0]], [[2, 1e-6]], [[NaN, 1]]])(
  "the values %j are drawn inside the plot",
  (values) => {
    const samples = values.map((bc_loss, episode) => ({ episode, bc_loss }));
    const plot = layOut(samples, [{ metric: "bc_loss", mayBeLogarithmic: true }], SIZE);
    const points = plot.lines.flatMap((line) => line.points);

    expect(points).toHaveLength(values.filter(Number.isFinite).length);
    expect(
      points.every(({ x, y }) => x >= plot.left && x <= plot.right && y >= plot.top && y <= plot.bottom),
    ).toBe(true);
  },
);

test("a loss that falls by decades gets a log axis with ticks far enough apart to read", () => {
  const samples = [2.5, 0.3, 0.04].map((bc_loss, episode) => ({ episode, bc_loss }));
  const { lines } = layOut(samples, [{ metric: "bc_loss", mayBeLogarithmic: true }], SIZE);

  expect(lines[0]?.axis).toMatchObject({ logarithmic: true, ticks: [0.05, 0.1, 0.2, 0.5, 1, 2] });
});

test.each([2, 8, 32, 96, 1400])("a narrow chart of %i episodes labels at least two of them", (last) => {
  const { episodes } = layOut([{ episode: 1 }, { episode: last }], BOTH, { width: 310, height: 220 });

  expect(episodes.ticks.length).toBeGreaterThanOrEqual(2);
});

test.each([
  [[1036, 1037], false],
  [[0.12341, 0.12343], false],
  [[99.992, 99.999], false],
  [[-2.001e-6, -2e-6], false],
  [[0.99991, 1], true],
])("the values %j get a label of its own for each tick", (values, share) => {
  const samples = values.map((kl, episode) => ({ episode, kl }));
  const ticks = layOut(samples, [{ metric: "kl", share }], SIZE).lines[0]?.axis.ticks ?? [];
  const labels = ticks.map((tick) => formatMetric(share ? tick * 100 : tick));

  expect(labels.length).toBeGreaterThan(2);
  expect([...new Set(labels)]).toEqual(labels);
});

test.each([0, 7])("a history of episode %i alone labels no other", (episode) => {
  expect(layOut([{ episode }], BOTH, SIZE).episodes.ticks).toEqual([episode]);
});

test("the arrow keys read out every metric of an episode", () => {
  render(<LineChart samples={SAMPLES} series={BOTH} />, { wrapper: Providers });
  const chart = screen.getByRole("figure");

  fireEvent.keyDown(chart, { key: "ArrowLeft" });
  expect(screen.getByRole("tooltip")).toHaveTextContent(
    "episode 3ppo_loss100reward_mean0.09coverage50.0%kl0.004",
  );
  fireEvent.keyDown(chart, { key: "ArrowLeft" });
  expect(screen.getByRole("tooltip")).toHaveTextContent("episode 2 · cut short");
  fireEvent.blur(chart);
  expect(screen.queryByRole("tooltip")).toBeNull();
});
