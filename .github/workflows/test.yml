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
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: rustup toolchain install 1.95 --component clippy,rustfmt && rustup default 1.95
      - run: scripts/test

  oldest-rust:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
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
      - uses: actions/checkout@v4
      - run: cargo run --locked -- verify --json
      # Translation needs spirv-val, and gives the same result on every system.
      - run: cargo test --locked -- --skip every_shader_translates

  wheels:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
      - run: pip install dist/*.whl && viperpit verify --backend cpu
        shell: bash
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist
