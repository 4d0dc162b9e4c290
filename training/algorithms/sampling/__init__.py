"""Where training's positions come from, and how they are kept for replay."""
