"""The curriculum, and the data folder that holds it."""
