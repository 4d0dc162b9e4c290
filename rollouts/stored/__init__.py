"""The games that the data folder keeps: a phase's, and the sets of demonstrations."""
