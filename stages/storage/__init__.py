"""How the data folder is read and written: one atomic writer, typed records, and locks. No Django."""
