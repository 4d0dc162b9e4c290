"""The lab's side of training: it builds an algorithm from the settings, and counts, scores and saves it."""
