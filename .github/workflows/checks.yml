name: Checks

on:
  pull_request:
    # The `breaking` label marks a breaking change as intended, so label changes trigger a run.
    types: [opened, synchronize, reopened, labeled, unlabeled]
  push:
    branches: [main]
  # The update workflow's push triggers no run, so that workflow dispatches one.
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          check-latest: true
      - run: python dev lint
      - run: python dev test
        if: ${{ !cancelled() }}

  diff:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - name: Report what changes for users
        env:
          BASE: origin/${{ github.base_ref || github.event.repository.default_branch }}
          ALLOW_BREAKING: ${{ contains(github.event.pull_request.labels.*.name, 'breaking') }}
        run: |
          options=(--fail-on breaking)
          if [ "$ALLOW_BREAKING" = true ]; then options=(); fi
          ./dev gen diff "$(git merge-base "$BASE" HEAD)" "${options[@]}" >>"$GITHUB_STEP_SUMMARY"
