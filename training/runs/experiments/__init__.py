"""Many trials side by side, over seeds and settings."""
