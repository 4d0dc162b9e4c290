"""What the loop practises on: Snake, or a Gymnasium environment."""
