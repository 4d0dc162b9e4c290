"""Playing a game and keeping its record."""
