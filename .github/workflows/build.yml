# Not yet run: this has only been checked with actionlint. It builds files, and publishes none.
name: Build wheels and binaries

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  platform:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2022, target: x86_64-pc-windows-msvc, extension: .exe }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Build the command
        run: |
          rustup update stable --no-self-update
          cargo +stable build --release --locked -p notation-cli --target-dir binary
          binary/release/notation check examples/games.pgn
          tar -czf notation-${{ matrix.target }}.tar.gz LICENSE-MIT LICENSE-APACHE -C binary/release notation${{ matrix.extension }}
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --locked --out dist
      - name: Run the wheel
        run: |
          python -m pip install --no-index --find-links dist notation-chess
          python -c "import notation; assert len(notation.read('examples/games.pgn')) == 3"
          notation check examples/games.pgn
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            dist/*.whl
            notation-*.tar.gz

  sdist:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/*.tar.gz
