name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      SNAKE_TEST_CHROMIUM: /usr/bin/google-chrome # the runner's own; Ubuntu's chromium package is a snap
      PYTEST_ADDOPTS: --cov
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: .ci/run

  macos:
    runs-on: macos-15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - run: brew install redis
      - run: uv sync --locked
      # The runner has no Docker Compose, and with CI set its tests would fail instead of skipping.
      - run: env -u CI uv run pytest -m "not browser"
