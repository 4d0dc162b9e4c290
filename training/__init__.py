"""How a policy learns, and who is training now."""
