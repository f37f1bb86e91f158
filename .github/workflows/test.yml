name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - name: Install micromamba, which fetches Go, Rust and the shell tools
        if: runner.os != 'Windows'
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Install a notification server, and strace
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y dunst libnotify-bin xvfb dbus strace
      - name: Use the real @std packages, and not the offline stand-ins
        run: test -z "$(deno task -q imports)"
      - run: deno task check
      - run: deno task test
