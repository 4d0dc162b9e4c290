"""Policies on the same seeds: paired differences, verdicts, and the comparisons that are kept."""
