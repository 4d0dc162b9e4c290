# The quick checks of .ci/run, with the versions in uv.lock. Install with: uvx pre-commit install
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: uv run ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: uv run ruff format --force-exclude
        language: system
        types: [python]
      - id: function-length
        name: function length
        entry: uv run scripts/check_function_length.py
        language: system
        types_or: [python, ts, tsx]
        pass_filenames: false
      - id: lint-imports
        name: import layers
        entry: uv run lint-imports
        language: system
        types: [python]
        pass_filenames: false
      - id: mypy
        name: mypy
        entry: uv run mypy
        language: system
        types: [python]
        pass_filenames: false
