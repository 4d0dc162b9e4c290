"""The data folder: its records, its locks, and writes that a reader never sees half done. No Django."""
