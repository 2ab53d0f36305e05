name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: scripts/test

  oldest-rust:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.89 && cargo +1.89 check --locked --all-features

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The runner has no GPU, so DX12 falls to WARP.
          - { os: windows-latest, api: dx12 }
          - { os: macos-latest, api: metal }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    env:
      WGPU_BACKEND: ${{ matrix.api }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo run --locked -- verify --json
      # Translation needs spirv-val, and gives the same result on every system.
      - run: cargo test --locked -- --skip tests::translation
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install ".[sb3,pettingzoo,examples]" pytest
      # The others need Linux, or peers that only it has.
      - run: >
          pytest python/tests/test_arena.py python/tests/test_arena_env.py python/tests/test_batch.py
          python/tests/test_conventions.py python/tests/test_gymnasium.py python/tests/test_levels.py
          python/tests/test_stored.py

  source-distribution:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - run: pip install dist/*.tar.gz && viperpit verify --backend cpu
      - uses: actions/upload-artifact@v6
        with:
          name: source-distribution
          path: dist

  wheels:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - run: pip install dist/*.whl && viperpit verify --backend cpu
        shell: bash
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.os }}
          path: dist
