"""A recorded game as a file for use elsewhere."""
