"""Python runs this as each process of a test starts. Collecting garbage costs a short one much time."""

import atexit
import gc

gc.set_threshold(50_000)
atexit.register(gc.freeze)
