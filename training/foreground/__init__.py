"""Runs that a command or a Python program carries out itself, while its user watches."""
