"""Checks of the installation and of every file in the data folder."""
