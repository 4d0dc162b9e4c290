#!/usr/bin/env python
"""Snake Lab's commands: `uv run manage.py help` lists them."""

from snakeproj.cli import main

if __name__ == "__main__":
    main()
