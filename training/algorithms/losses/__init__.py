"""Terms that are added to an algorithm's own loss. Each is one file, and a line in `training/registry.py`."""
