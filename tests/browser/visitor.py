"""A person at the console, and a watch on all that the browser should never do."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.system.serving import PATIENCE, wait_for

# Toasts leave by themselves, perhaps before a loaded machine gets to look.
NOTE_TOASTS = """
window.toasts = [];
new MutationObserver(() => {
  for (const toast of document.querySelectorAll(".toast:not([data-noted])")) {
    toast.dataset.noted = true;
    window.toasts.push(toast.textContent);
  }
}).observe(document, { childList: true, subtree: true });
"""
FIND_VIOLATIONS = 'axe.run({ resultTypes: ["violations"] }).then((results) => results.violations)'


class Visitor:
    def __init__(self, browser, url, **preferences):
        self.url, self.faults, self._forgiven = url, [], []
        self.context = browser.new_context(
            base_url=url, viewport={"width": 1366, "height": 850}, **preferences
        )
        self.context.set_default_timeout(PATIENCE * 1000)
        self.page = self.context.new_page()
        self.page.add_init_script(NOTE_TOASTS)
        self.page.on(
            "console", lambda it: it.type == "error" and self._note(f"{it.text} {it.location['url']}")
        )
        self.page.on("pageerror", lambda error: self._note(f"Uncaught: {error}"))
        self.page.on("request", lambda it: it.url.startswith(url) or self._note(f"Outside request: {it.url}"))
        self.page.on("dialog", lambda dialog: (self._note("A native dialog"), dialog.dismiss()))

    def _note(self, fault):
        if not any(re.search(pattern, fault) for pattern in self._forgiven):
            self.faults.append(fault)

    def forgive(self, pattern):
        """Chromium logs every failed request as an error, those that a test brings about included."""
        self._forgiven.append(pattern)

    def open(self, path):
        self.page.goto(path)
        return self.page

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def _aim_anew(self):
        """A test is quicker than a person: two presses on one spot would be taken for a double click."""
        self.page.mouse.move(0, 0)

    def press(self, name):
        """Waits until the button is no longer greyed."""
        self._aim_anew()
        self.button(name).click()

    def confirm(self, name):
        self._aim_anew()
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def follow(self, name):
        self.page.get_by_role("main").get_by_role("link", name=name, exact=True).click()

    def go_to(self, menu, name):
        """By the top bar."""
        self.press(menu)
        self.page.get_by_role("banner").get_by_role("link", name=name, exact=True).click()

    def add_setting(self, editor, key, text):
        """Find a setting in the editor of that name, and type its value."""
        self._aim_anew()
        group = self.page.get_by_role("group", name=editor, exact=True)
        group.get_by_role("button", name="添加配置项").click()
        group.get_by_label("查找配置项").fill(key)
        self.page.keyboard.press("Enter")
        field = group.get_by_label(key, exact=True)
        expect(field).to_be_focused()
        field.fill(text)
        return field

    def download(self, name, within=None):
        """Press a download button, and return the saved file's name and content."""
        with self.page.expect_download() as started:
            (within or self.page).get_by_role("button", name=f"下载 {name}").click()
        return started.value.suggested_filename, started.value.path().read_bytes()

    def card(self, name):
        return self.page.get_by_role("region", name=name)

    def rows(self, table):
        return self.page.get_by_role("table", name=table).locator("tbody tr")

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def watch_the_curve_grow(self, metric):
        curve = self.page.locator(f'path[data-metric="{metric}"]')
        expect(curve).to_be_attached()
        expect(curve).not_to_have_attribute("d", curve.get_attribute("d"))

    def is_told(self, text):
        """Wait for a toast, among those that came since the last one waited for."""
        wait_for(lambda: text in self.page.evaluate("toasts.splice(0).join()"), f"the toast {text}")

    def check_phone_width(self):
        self.page.set_viewport_size({"width": 360, "height": 700})
        expect(self.page.locator("html")).to_have_js_property("scrollWidth", 360)
        cut_off = (
            "frames => frames.filter((it) => it.scrollWidth > it.clientWidth).map((it) => it.textContent)"
        )
        assert self.page.locator(".table-frame").evaluate_all(cut_off) == []

    def check_accessibility(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        violations = self.page.evaluate(FIND_VIOLATIONS)
        serious = [one for one in violations if one["impact"] in ("serious", "critical")]
        found = [
            (one["id"], node["html"], node["failureSummary"]) for one in serious for node in one["nodes"]
        ]
        assert found == []
