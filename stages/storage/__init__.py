"""The data folder: its paths, its locks, and writes that a reader never sees half done."""
