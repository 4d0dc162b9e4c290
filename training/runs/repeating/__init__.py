"""Training a phase again from its `run.json`, wherever that file has been taken."""
