"""Who is training now, and the record that a run keeps."""
