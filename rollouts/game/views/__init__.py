"""What a player sees of the board."""
