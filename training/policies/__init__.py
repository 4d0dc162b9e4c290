"""Networks, their encoders and the contents of a checkpoint."""
