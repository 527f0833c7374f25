# This file passes actionlint, but has not run on GitHub.
name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Install LLVM's assembler and linker, for the standalone examples
        run: sudo apt-get update -qq && sudo apt-get install -qq -y --no-install-recommends llvm-19 lld-19
      - run: .ci/run

  wheel:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the manylinux wheel, and run the main job from it
        run: scripts/check-install.sh wheel
      - uses: actions/upload-artifact@v5
        with:
          name: wheel
          path: dist/*.whl
          if-no-files-found: error
