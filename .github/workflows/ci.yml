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
      - run: make test-kernels
      - run: make regress
      - run: make reproduce PROFILE=quick OUT=runs/quick
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: history-and-figures
          path: |
            runs/history.*
            runs/quick/

  oldest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: make test-oldest

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
          - os: macos-15-intel
          - os: windows-latest # tus-bench needs POSIX, and the manual's examples need sh
            left-out: --ignore tests/test_harness.py --ignore tests/test_regress.py --ignore tests/test_docs.py
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: python -m pip install --editable ".[dev]"
      - run: tus mine --dataset paper -k 7
      - run: python -m pytest -n 2 ${{ matrix.left-out }}
