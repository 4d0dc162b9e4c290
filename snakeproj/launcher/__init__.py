"""`serve`: the broker, the two workers and the web server, started and ended together."""
