"""What the data folder holds: each kind of folder, and its records."""
