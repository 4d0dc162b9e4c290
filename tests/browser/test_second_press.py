"""Every button that the pages show is pressed twice, and may do one thing at most."""

import shutil
import time
from collections import defaultdict

import pytest
from playwright.sync_api import expect

from tests.browser.finished_experiment import NAME, add_finished_experiment, clear_experiments
from tests.system.mock_folder import fill_with_mock_data
from tests.system.serving import Server

# Each gap in ms, and whether commands reach the server. One that fails at once leaves its button usable,
# and the scene as it was. One that succeeds may put another button in its place.
TRIALS = ((90, False), (250, True))

# Notes each request that changes something or fetches a file, and counts those of any kind under way.
NOTE_EFFECTS = """
Object.assign(window, { effects: [], underWay: 0, delivered: false });
const send = window.fetch;
window.fetch = (request, options) => {
  const { method = "GET", url = request } = request;
  // Pages ask for estimates and insights by themselves, whatever is pressed.
  if (/(estimates|insights)$/.test(url)) return Promise.reject(new TypeError("Held back"));
  if (method !== "GET" || /export.(gif|steps|trace)|(\\.(csv|json|pt)|download)$/.test(url)) {
    effects.push(`${method} ${url}`);
    if (method === "GET" || !delivered) return Promise.reject(new TypeError("Held back"));
  }
  underWay++;
  return send(request, options).finally(() => underWay--);
};
"""
SETTLE = """async () => {
  for (let calm = 0; calm < 3; calm = underWay ? 0 : calm + 1) await new Promise(requestAnimationFrame);
}"""
USABLE = "button:not([aria-disabled]):visible"
NAMES = "buttons => buttons.map((button) => button.ariaLabel ?? button.textContent)"
PAIR = {"policies": ["teacher:tree", "teacher:cycle"], "size": 4, "games": 2}
TYPED = {"Board size": "7", "Name": "another", "Seeds": "7"}
MORE_SEEDS = ("experiments", {"name": NAME, "seeds": [3]})
START = {"snake": [[2, 2], [1, 2]], "dir": "R"}
DEMO = {"meta": {"size": 6}, "trace": {"start": START, "actions": "RRRR", "foods": [[5, 5]]}}
SAVED = ("demos", {"name": "mine", "rollout": DEMO})
STRETCH = {"start": {"size": 6, "food": [5, 5], **START}, "actions": "RRRR", "saved": 0}
# Each load of the Play page finds the same unsaved game, which moves only on a press.
KEEP_A_GAME = f"""if (location.pathname === "/play") {{
  const games = [{{ id: "kept", size: 6, seed: 0, stretches: [{STRETCH}] }}];
  localStorage.setItem("snakelab.v1.play", JSON.stringify(games));
  localStorage.setItem("snakelab.v1.pace", "0");
}}"""

# Each scene is an address and the commands that set it. The last item is what its buttons must include.
SCENES = {
    "stages": ("/", [("stages", {"size": 6})], {"Add stage", "Remove", "Start BC"}),
    "new": ("/stages/6", [("stages", {"size": 6})], {"Start BC", "Clear and reset"}),
    "inheriting": ("/stages/12", [("stages", {"size": 12})], {"Start BC"}),
    "paused": ("/stages/20", [], {"Resume PPO", "Complete PPO", "Clear and reset"}),
    "training": ("/stages/20", [("stages/20/ppo/resume", {})], {"Stop PPO"}),
    "between": ("/stages/20", [("stages/20/reset", {})], {"Start PPO", "Reopen BC"}),
    "completed": ("/stages/10", [], {"Reopen PPO"}),
    "checkpoints": ("/checkpoints?stage_id=10&phase=ppo", [], {"Pin", "Overwrite"}),
    "pins": ("/pins", [("pins", {"policy": "10/ppo/best", "name": "kept"})], {"Unpin", "Download .pt"}),
    "open": ("/open", [], set()),
    "history": ("/history?stage_id=20&phase=ppo", [], {"Download CSV", "Download run.json"}),
    "player": (
        "/rollouts/{lost}?stage_id=30&phase=bc&source=eval",
        [],
        {"Download JSON", "Download GIF", "Why did it lose?"},
    ),
    "compare": ("/compare", [("comparisons", PAIR), ("comparisons/{id}/cancel", {})], {"Start", "Delete"}),
    "comparing": ("/compare/{id}", [("comparisons", PAIR)], {"Cancel the comparison"}),
    "loops": ("/evolve", [], {"Start a run"}),
    "looping": ("/evolve/{run}", [("evolve", {"env": "Taxi"})], {"Stop"}),
    "loop paused": ("/evolve/{run}", [("evolve", {"env": "Taxi"}), ("evolve/{run}/stop", {})], {"Resume"}),
    "loop listed": ("/evolve", [("evolve", {"env": "Taxi"}), ("evolve/{run}/stop", {})], {"Remove"}),
    "experiments": ("/experiments?new=", [], {"Start", "Remove"}),
    "experiment": (
        "/experiments/1",
        [],
        {"Add and run", "Download CSV", "Remove", "Save"},
    ),
    "experimenting": ("/experiments/1", [MORE_SEEDS], {"Stop"}),
    "experiment paused": ("/experiments/1", [MORE_SEEDS, ("experiments/1/stop", {})], {"Resume"}),
    "trial": ("/experiments/1-v1-s0", [], {"Pin"}),
    "play": ("/play", [], {"Save", "Race", "Hand over"}),
    "sets": ("/demos", [SAVED], {"Clone", "Download ZIP", "Remove"}),
    "set": ("/demos/mine", [SAVED], {"Clone", "Download ZIP", "Remove", "Delete"}),
    "demo": ("/demos/mine/{game_id}?step=2", [SAVED], {"Download JSON"}),
    "large game": ("/pretrained/10?step=0", [], {"Download anyway"}),
}


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    """Its workers take no work, so a scene stays as it is set and can be cleared at once."""
    with Server(tmp_path_factory.mktemp("presses") / "datas") as server:
        for worker in ("training-worker", "job-worker"):
            server.child(worker).suspend()
        yield server


def press_twice(page, button, gap_ms):
    """At one spot, whatever is there by then. Each press carries its own time, so no load delays it."""
    page.mouse.move(0, 0)
    button.hover()
    box, device, first = button.bounding_box(), page.context.new_cdp_session(page), time.time()
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    for delay_ms in (0, gap_ms):
        page.wait_for_timeout(delay_ms)
        press = {**spot, "button": "left", "clickCount": 1, "timestamp": first + delay_ms / 1000}
        for kind in ("mousePressed", "mouseReleased"):
            device.send("Input.dispatchMouseEvent", {"type": kind, **press})
    device.detach()
    page.evaluate(SETTLE)


class Scene:
    def __init__(self, user, server, address, commands):
        self.user, self.page, self.server = user, user.page, server
        self.address, self.commands = address, commands
        self.changed, self.acted = True, set()

    def _free_the_slot(self):
        """A run that waits for the worker holds the one training slot, even once its folder is gone."""
        for stage in self.server.get("stages"):
            if stage["probe"]["effective_training"]:
                self.server.pause(stage["stage_id"])
        for run in self.server.get("evolve"):
            if run["status"] == "queued":
                self.server.post(f"evolve/{run['run']}/stop")

    def _set_data(self):
        if self.page.url != "about:blank":
            # From within the page, since `goto` would start a new renderer process.
            with self.page.expect_navigation(url="about:blank"):
                self.page.evaluate("setTimeout(() => location.assign('about:blank'))")
        self._free_the_slot()
        clear_experiments(self.server)
        for kept in ("pins", "comparisons", "evolve", "demos", ".run/jobs"):
            shutil.rmtree(self.server.data_dir / kept, ignore_errors=True)
        fill_with_mock_data(self.server.data_dir)
        if self.address.startswith("/experiments"):
            add_finished_experiment(self.server.data_dir)
        games = self.server.stage(30)["eval_rollouts"]
        known = {"lost": next(it["rollout_id"] for it in games if it["end_reason"] != "step_cap")}
        for path, body in self.commands:
            known |= self.server.post(path.format(**known), **body)
        self.page.goto(self.address.format(**known))
        expect(self.page.get_by_role("heading", level=1)).to_be_visible()
        expect(self.page.get_by_text("Loading…")).to_have_count(0)
        for field in self.page.get_by_label("Name", exact=True).all():
            field.fill(TYPED["Name"])

    def names(self):
        return self.page.locator(USABLE).evaluate_all(NAMES)

    def set(self, opener=None):
        """Returns where the buttons are: on the page, or in the dialog that `opener` opens."""
        if self.changed:
            self._set_data()
            self.changed = False
        self.page.evaluate(SETTLE)
        if opener is None:
            return self.page
        dialog = self.page.get_by_role("dialog")
        if not dialog.count():
            self.page.mouse.move(0, 0)
            self.user.button(opener).first.click()
            self.page.evaluate(SETTLE)
        for label, text in TYPED.items():
            for field in dialog.get_by_label(label, exact=True).all():
                field.fill(text)
        return dialog

    def try_out(self, name, opener=None):
        """Returns whether the button opens a dialog."""
        for gap_ms, delivered in TRIALS:
            button = self.set(opener).get_by_role("button", name=name, exact=True).first
            before = self.names()
            self.page.evaluate(f"delivered = {int(delivered)}")
            press_twice(self.page, button, gap_ms)
            effects = self.page.evaluate("effects.splice(0)")
            assert len(effects) <= 1, f"{name}, twice in {gap_ms} ms"
            if not effects:
                opened = opener is None and self.page.get_by_role("dialog").count() > 0
                self.changed = not opened and opener is None and self.names() != before
                return opened
            self.acted.add(name)
            self.changed = delivered and effects[0].startswith("POST")
        return False


@pytest.fixture
def english(visit):
    user = visit("en-GB", reduced_motion="reduce")
    user.page.add_init_script(NOTE_EFFECTS)
    user.page.add_init_script(KEEP_A_GAME)
    large = {"steps_bytes": 25 * 10**9, "is_large": True}
    user.page.route("**/export/size?game=pretrained*", lambda route: route.fulfill(json=large))
    return user


@pytest.fixture(scope="module")
def tried():
    """Each address's buttons, and under None those that sent and opened nothing, which many pages share."""
    return defaultdict(set)


@pytest.mark.parametrize("title", SCENES)
def test_a_second_press_of_any_button_does_nothing_more(english, server, tried, title):
    address, commands, must_act = SCENES[title]
    scene, known = Scene(english, server, address, commands), (tried[None] | tried[address]) - must_act
    main = scene.set().get_by_role("main")
    for name in dict.fromkeys(main.locator(USABLE).evaluate_all(NAMES)):
        if name in known:
            continue
        opens = scene.try_out(name)
        tried[address if opens or name in scene.acted else None].add(name)
        if opens:
            for choice in scene.set(name).locator(USABLE).evaluate_all(NAMES):
                scene.try_out(choice, opener=name)

    assert scene.acted >= must_act


def test_a_held_enter_does_not_press_what_took_the_buttons_place(english, server):
    scene = Scene(english, server, *SCENES["loop paused"][:2])
    page = scene.set()
    page.evaluate("delivered = true")
    english.button("Resume").focus()
    page.keyboard.down("Enter")
    expect(english.button("Stop")).to_be_enabled()
    page.keyboard.down("Enter")
    page.evaluate(SETTLE)

    assert len(page.evaluate("effects")) == 1


def test_quick_presses_all_count_where_they_are_meant_to(english, server):
    page = Scene(english, server, "/pretrained/10?step=0", []).set()
    press_twice(page, english.button("Next step"), 90)
    expect(page.get_by_role("slider")).to_have_value("2")

    Scene(english, server, *SCENES["new"][:2]).set()
    page.get_by_role("radio").first.focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("radio").nth(2)).to_be_checked()
