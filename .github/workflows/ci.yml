name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      # The lint asks git for the files, and without git the checkout is a plain download.
      - run: apt-get update && apt-get install -y --no-install-recommends git ca-certificates
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/packages

  # Colab and Gradescope run this system, whose g++ and fmt are also the oldest that the source supports.
  ubuntu-22:
    needs: test
    runs-on: ubuntu-latest
    container: ubuntu:22.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: build/packages
      - run: apt-get update && apt-get install -y --no-install-recommends g++ python3-pip python3-venv
      - run: tests/packaging/try-wheels
      - run: scripts/demo
