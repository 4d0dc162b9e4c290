import { screen, waitFor, within } from "@testing-library/react";
import type { PhaseStatus, Probe } from "@/api/types";
import { openConsole, refusal, type Replies, repliesFor } from "@/testing/console";
import { aPhase, aStage, IDLE, TRAINING } from "@/testing/samples";

const SWITCH = "POST /api/stages/10/switch";
const HOURS = {
  round_seconds: 450,
  remaining_seconds: 17_100,
  rounds: 2,
  budget_rounds: 40,
  quicker_recipe: "vision",
};

function aRun(status: PhaseStatus, changes: Partial<Probe>, run_id = "first") {
  const probe: Probe = { ...(status === "running" ? TRAINING : IDLE), phase: "bc", ...changes };
  return aStage(status, "not_started", {
    probe,
    phases: { bc: aPhase("bc", { run_id }), ppo: aPhase("ppo") },
  });
}

function openRun(status: PhaseStatus, probe: Partial<Probe>, more: Replies = {}) {
  const plan = {
    "GET /api/stages/10/switch/plan": { parent: { name: "pretrained:vision-10", shipped: true } },
  };
  const replies = { ...repliesFor(aRun(status, probe)), ...plan, ...more };
  return { replies, ...openConsole("/stages/10", replies, "en") };
}

test.each<[PhaseStatus, Probe["estimate"], RegExp]>([
  ["running", null, /Measuring the speed/],
  ["running", HOURS, /A round takes about 7.5 min; the rest of the budget about 4.8 h/],
  ["paused", HOURS, /the rest of the budget about 4.8 h \(rounds done: 2 of 40\)/],
  ["paused", { ...HOURS, rounds: 116, remaining_seconds: 0 }, /is spent \(rounds done: 116; budget: 40\)/],
])("a %s phase with the estimate %j says %s", async (status, estimate, pace) => {
  openRun(status, { estimate });

  expect(await screen.findByRole("region", { name: "BC status" })).toHaveTextContent(pace);
});

test.each<[PhaseStatus, Probe["estimate"]]>([
  ["running", { ...HOURS, quicker_recipe: null }],
  ["completed", HOURS],
])("a %s phase with the estimate %j is offered no switch", async (status, estimate) => {
  openRun(status, { estimate });
  await screen.findByRole("region", { name: "BC status" });

  expect(screen.queryByRole("button", { name: /Switch to vision/ })).toBeNull();
});

test.each(["running", "paused"] as const)(
  "a %s run of hours is switched once, after a yes",
  async (status) => {
    let answer: (reply: unknown) => void = () => {};
    const slow = new Promise((resolve) => (answer = resolve));
    const { user, posts } = openRun(status, { estimate: HOURS }, { [SWITCH]: () => slow });
    await user.click(await screen.findByRole("button", { name: "Switch to vision" }));
    expect(screen.getByRole("dialog")).toHaveTextContent(/without its eval.*kept as a pin.*cleared/);
    expect((await screen.findByText("pretrained:vision-10")).parentElement).toHaveTextContent(
      /begins from.*Shipped/,
    );
    await user.click(screen.getByRole("button", { name: "Clear and start BC" }));
    await user.click(await screen.findByRole("button", { name: "Clear and start BC", busy: true }));
    answer(aRun("running", {}, "second"));

    await waitFor(() => expect(screen.queryByRole("dialog")).toBeNull());
    expect(screen.getByText("BC has started with vision")).toBeVisible();
    expect(posts()).toMatchObject([{ route: SWITCH, body: { recipe: "vision", run_id: "first" } }]);
  },
);

test("a switch names the run that was shown, even if another has taken its place", async () => {
  const refused = { [SWITCH]: refusal(409, "run_replaced", "That run was replaced.") };
  const { user, posts, replies } = openRun("running", { estimate: HOURS }, refused);
  await user.click(await screen.findByRole("button", { name: "Switch to vision" }));
  Object.assign(replies, repliesFor(aRun("running", {}, "second")));
  await screen.findByText("Measuring the speed…");
  await user.click(screen.getByRole("button", { name: "Clear and start BC" }));

  expect(await within(screen.getByRole("dialog")).findByRole("alert")).toHaveTextContent("replaced");
  expect(posts()).toMatchObject([{ body: { run_id: "first" } }]);
});
