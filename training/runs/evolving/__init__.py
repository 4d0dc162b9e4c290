"""Runs of the RL Loop: their folders, their controls, and carrying one out in the training slot."""
