"""The Chromium on this machine, kept from calling home."""

import os
import shutil

FLAGS = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")
# The address bar's own pages cost each window over a second of CPU time.
UNUSED = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI"
# Chromium heeds only the last --disable-features, so these of Playwright's are said again.
CALLING_HOME = "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate"
UNSTEADY = "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,HttpsUpgrades,PaintHolding"
# The first has no window, and costs little more than half as much.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


def find_chromium():
    return os.environ.get("SNAKE_TEST_CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)


def launch(playwright):
    disabled = f"--disable-features={UNUSED},{CALLING_HOME},{UNSTEADY}"
    return playwright.chromium.launch(executable_path=find_chromium(), args=[*FLAGS, disabled])
