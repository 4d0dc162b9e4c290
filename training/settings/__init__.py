"""One system for every setting: the recipes, their overrides, and the RL Loop's YAML."""
