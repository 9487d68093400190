name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
    inputs:
      base:
        description: The commit to compare times with. Give the present one to accept that it is slower
        required: true

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - run: make lint
      - run: make test
      - run: make test-slow
      - run: make test-kernels
      - run: make reproduce PROFILE=quick OUT=runs/quick
      - uses: actions/upload-artifact@v7
        with:
          name: figures
          overwrite: true
          path: runs/quick/

  # A job of its own, so that a failed test lets no commit go unmeasured.
  regress:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    outputs:
      measured: ${{ steps.regress.outcome == 'success' || steps.regress.outcome == 'failure' }}
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # `make regress` needs the base commit
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
          cache: pip
      - name: Read the runtime history from its branch
        id: history
        run: |
          if git rev-parse --verify --quiet origin/runtime-history; then
            mkdir -p runs
            git show origin/runtime-history:history.jsonl > runs/history.jsonl
            echo found=true >> "$GITHUB_OUTPUT"
          fi
      - name: Until that branch exists, start from a history in the cache
        if: steps.history.outputs.found != 'true'
        uses: actions/cache/restore@v5
        with:
          path: runs/history.jsonl
          key: history-${{ github.run_id }}
          restore-keys: history-
      - name: Compare with the last commit that passed, or with where the pull request left main
        id: regress
        env:
          BASE: ${{ github.event_name == 'push' && github.event.before || inputs.base }}
          ARGS: ${{ github.event_name == 'push' && '--last-passed' || '' }}
        run: |
          if [ "${{ github.event.forced }}" = true ]; then git fetch origin "$BASE"; fi
          make regress BASE="$BASE" SUMMARY="$GITHUB_STEP_SUMMARY" ARGS="$ARGS"
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: history
          overwrite: true
          path: runs/history.*

  # A job of its own, so that the tests and their dependencies never hold a token that can write.
  keep-history:
    needs: regress
    if: ${{ !cancelled() && github.event_name != 'pull_request' && needs.regress.outputs.measured == 'true' }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          name: history
          path: runs
      - run: .github/keep-history.sh runs

  oldest-versions:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: make test-oldest

  newest-python:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.15"
      - run: make test PYTHON=python3.15

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-latest
          - os: windows-latest # tus-bench needs POSIX, and the manual's examples need sh
            left-out: --ignore tests/experiments --ignore tests/test_docs.py
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: python -m pip install --editable ".[dev]"
      - run: tus mine --dataset paper -k 7
      - run: python -m pytest -n 2 ${{ matrix.left-out }}
