name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # `make regress` needs the base commit
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
          cache: pip
      - name: Carry the runtime history from run to run
        uses: actions/cache@v4
        with:
          path: runs/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - run: make lint
      - run: make test
      - run: make regress
      - run: make reproduce PROFILE=quick OUT=runs/quick
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: history-and-figures
          path: |
            runs/history.*
            runs/quick/
