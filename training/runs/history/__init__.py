"""A phase's whole run of figures: as curves, as a table, and for TensorBoard."""
