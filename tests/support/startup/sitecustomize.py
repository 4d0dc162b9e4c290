"""Python runs this as each process of a test starts, to spare it what no test needs.

The tests' own process and the installed wheel run without it.
"""

import atexit
import gc
import os
import sys
from importlib.machinery import ModuleSpec


class NoCompiler:
    """torch's optimizers load its compiler, which takes two seconds, only to tell it to leave them alone."""

    def find_spec(self, name, path, target=None):
        return ModuleSpec(name, self) if name == "torch._dynamo" else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.disable = lambda function, *options, **named: function
        module.graph_break = lambda: None


sys.meta_path.insert(0, NoCompiler())
gc.set_threshold(50_000)  # or the collector walks all of torch again and again
atexit.register(gc.freeze)
os.fsync = lambda descriptor: None
