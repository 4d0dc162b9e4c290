import { screen, waitFor, within } from "@testing-library/react";
import type { StageDetail } from "@/api/types";
import { openConsole, RECIPES, refusal, type Replies, repliesFor } from "@/testing/console";
import { aCheckpoint, aPhase, aStage } from "@/testing/samples";

const FRESH = aStage("not_started", "not_started");
const DONE = { bc_status: "completed", ppo_status: "completed", completed: true } as const;
const AFTER_STANDARD = {
  ...FRESH,
  prev_stage: { stage_id: 6, recipe: "standard", network: "vit", fitting_recipes: ["standard"], ...DONE },
};

async function openStage(stage: StageDetail, replies: Replies = {}) {
  const known = {
    "GET /api/checkpoints": [aCheckpoint("best", 4), aCheckpoint("latest", 8)],
    "POST /api/stages/10/bc/start": aStage("running", "not_started"),
    "POST /api/stages/10/ppo/start": aStage("completed", "running"),
  };
  const opened = openConsole("/stages/10", { ...repliesFor(stage), ...known, ...replies }, "en");
  await screen.findByRole("group", { name: "Training controls" });
  return {
    ...opened,
    press: (name: string) => opened.user.click(screen.getByRole("button", { name })),
    bodies: () => opened.posts().map(({ body }) => body),
  };
}

async function offered() {
  const radios = within(await screen.findByRole("radiogroup", { name: "Recipe" })).getAllByRole("radio");
  return radios.map((radio) => radio.parentElement?.querySelector("strong")?.textContent?.trim());
}

test("the suggested recipe comes first, each has its line, and one press starts it", async () => {
  const { press, bodies } = await openStage(FRESH);
  expect(await offered()).toEqual(["vision Suggested", "standard", "fast"]);
  expect(screen.getByRole("radio", { name: /^fast.*hand-designed features/ })).not.toBeChecked();

  await press("Start BC");
  await waitFor(() => expect(bodies()).toEqual([{ recipe: "vision" }]));
});

test("nothing starts until the suggestion has arrived", async () => {
  let answer: (reply: unknown) => void = () => {};
  const slow = new Promise((resolve) => (answer = resolve));
  const { press, bodies } = await openStage(FRESH, { "GET /api/recipes": () => slow });
  await press("Start BC");
  expect(bodies()).toEqual([]);

  answer({ ...RECIPES, suggested: "fast" });
  expect(await offered()).toEqual(["fast Suggested", "standard", "vision"]);
});

test("nothing starts if the recipes cannot be loaded, and the button says so", async () => {
  await openStage(FRESH, { "GET /api/recipes": refusal(500, "internal_error", "Broken.") });
  await screen.findByRole("button", { name: "Retry" });

  expect(screen.getByRole("button", { name: "Start BC" })).toHaveAccessibleDescription(/could not be loaded/);
});

test("PPO is offered only the recipes that the server says fit its BC's weights", async () => {
  const phases = {
    bc: aPhase("bc", { recipe: "standard", network: "vit", fitting_recipes: ["standard", "fast"] }),
    ppo: aPhase("ppo"),
  };
  const { press, bodies } = await openStage(aStage("completed", "not_started", { phases }));
  expect(await offered()).toEqual(["standard Same as BC", "fast"]);

  await press("Start PPO");
  await waitFor(() => expect(bodies()).toEqual([{ recipe: "standard" }]));
});

test.each([
  [/^standard/, { inherit: "best", recipe: "standard", to_budget: true }],
  [/^vision/, { inherit: "none", recipe: "vision", to_budget: true }],
])("after a standard stage, %s starts with %j", async (name, body) => {
  const { user, press, bodies } = await openStage(AFTER_STANDARD);
  expect(await screen.findByRole("radio", { name: /^standard Same as Stage 6/ })).toBeChecked();
  await user.click(screen.getByRole("radio", { name }));
  await user.click(screen.getByLabelText(/budget of rounds/));
  await press("Start BC");

  const best = await screen.findByRole<HTMLInputElement>("radio", { name: /Inherit best/ });
  expect(best.disabled).toBe(body.inherit === "none");
  await press("Start BC");
  await waitFor(() => expect(bodies()).toEqual([body]));
});

test("a target that is no coverage holds the start back, and a good one is shown and sent", async () => {
  const { user, press, bodies } = await openStage(FRESH);
  await user.click(screen.getByText("Pause: only when I stop it"));
  await user.type(screen.getByLabelText("Target coverage"), "700");
  await press("Start BC");
  expect(bodies()).toEqual([]);

  await user.type(screen.getByLabelText("Target coverage"), "{Backspace}");
  await user.click(screen.getByLabelText(/budget of rounds/));
  expect(screen.getByText("Pause: at the budget or at 70.0% coverage")).toBeVisible();
  await press("Start BC");
  await waitFor(() =>
    expect(bodies()).toEqual([{ recipe: "vision", to_budget: true, target_coverage: 0.7 }]),
  );
});

test("a recipe with no teacher starts its algorithm, and the stage then says that BC is skipped", async () => {
  const scratch = { name: "scratch", settings: { snake: { teacher: "none", algorithm: "dqn" } } };
  const ppo = aPhase("ppo", { status: "running", teacher_help: [], changed_plug_ins: ["dqn"] });
  const begun = { bc_skipped: true, algorithm: "DQN", phases: { bc: aPhase("bc"), ppo } };
  const { user, press } = await openStage(FRESH, {
    "GET /api/recipes": { ...RECIPES, recipes: [...RECIPES.recipes, scratch] },
    "POST /api/stages/10/bc/start": aStage("completed", "running", begun),
  });
  await user.click(await screen.findByRole("radio", { name: /^scratch/ }));
  await press("Start DQN");

  await screen.findByRole("button", { name: "Stop DQN" });
  const page = screen.getByRole("main");
  expect(page).toHaveTextContent(/plug-in has changed: dqn.*This stage has no BC.*No teacher helped/);
  expect(page).not.toHaveTextContent("PPO");
});
