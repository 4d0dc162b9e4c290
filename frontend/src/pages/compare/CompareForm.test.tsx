import { screen } from "@testing-library/react";
import { openConsole } from "@/testing/console";
import { aPolicy } from "@/testing/samples";

const REPLIES = {
  "GET /api/stages": [],
  "GET /api/comparisons": [],
  "GET /api/policies": [{ ...aPolicy("10/ppo/best"), coverage: 0.5 }, aPolicy("teacher:tree", "teacher")],
};

test.each([
  ["games=0", "局数必须是 1 到 1,000 的整数"],
  ["games=1001", "局数必须是 1 到 1,000 的整数"],
  ["size=65", "地图尺寸必须是 4 到 64 的整数"],
  ["move_seconds=0", "每步限时必须是 0.001 到 3600 之间的数"],
  ["size=4&start_length=16", "初始长度必须是 2 到 15 的整数"],
  ["seed=-1", "随机种子必须是 0 到 4,294,967,295 的整数"],
])("%s is refused with its range, until the form is changed", async (query, refusal) => {
  const { user, posts } = openConsole(`/compare?${query}`, REPLIES);
  await user.click(await screen.findByRole("button", { name: "开始对比" }));
  expect(await screen.findByRole("alert")).toHaveTextContent(refusal);
  expect(posts()).toEqual([]);

  await user.clear(screen.getByLabelText("局数"));
  expect(screen.queryByRole("alert")).toBeNull();
});

test("many policies are ticked at once, up to 64, and that starts nothing", async () => {
  const pins = Array.from({ length: 63 }, (_, number) => aPolicy(`pin ${number}`, "pin"));
  const replies = { ...REPLIES, "GET /api/policies": [...REPLIES["GET /api/policies"], ...pins] };
  const { user, posts } = openConsole("/compare", replies, "en");
  await user.click(await screen.findByText("Choose many"));
  await user.click(screen.getByLabelText("Pins", { selector: "input" }));
  expect(screen.getByText("Use these 65")).toHaveAttribute("aria-disabled");

  await user.click(screen.getByLabelText("teacher:tree"));
  await user.click(screen.getByText("Use these 64"));
  // `getByLabelText` would walk all 4,000 options for each of them.
  expect(screen.getByText("Policy BL").closest("label")?.control).toHaveValue("pin 62");
  expect(posts()).toEqual([]);
});

test("a policy is offered with its coverage, named as such", async () => {
  openConsole("/compare", REPLIES, "en");

  expect(await screen.findByLabelText("Policy A")).toHaveDisplayValue("10/ppo/best · coverage 50.0%");
});
