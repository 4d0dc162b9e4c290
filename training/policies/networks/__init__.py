"""The networks. Each serves every board size with one set of weights."""
