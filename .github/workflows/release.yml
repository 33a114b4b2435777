name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/debian
        with:
          command: bash .ci/install && cargo xtask dist --tag "$GITHUB_REF_NAME"
      - uses: actions/upload-artifact@v4
        with:
          name: release
          path: target/distrib

  # Each archive is installed by its installer, and used, on the system that it is for.
  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-24.04, target: linux-x64 }
          - { system: ubuntu-24.04-arm, target: linux-arm64 }
          - { system: windows-2025, target: windows-x64, suffix: .exe }
          - { system: macos-15-intel, target: macos-x64 }
          - { system: macos-15, target: macos-arm64 }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    env:
      WRITEONCE_DOWNLOAD_URL: release
      WRITEONCE_INSTALL_DIR: installed
      WO_TEST_TARGETS: ${{ matrix.target }}
      WO_TEST_WOC: installed/woc${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - if: runner.os != 'Windows'
        run: sh release/install.sh
      - if: runner.os == 'Windows'
        shell: powershell
        run: ./release/install.ps1
      - name: Build and run an app with each engine
        run: |
          for engine in bytecode native; do
            "$WO_TEST_WOC" build examples/pricing --engine "$engine" -o "$engine${{ matrix.suffix }}"
            if [ "$RUNNER_OS" = macOS ]; then codesign --verify --strict "$engine"; fi
            "./$engine" | diff - examples/pricing/expected
          done
      - name: Run the corpus with each engine
        run: rustup default 1.100.1 && cargo test --test corpus

  publish:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          name: release
          path: release
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --notes-file CHANGELOG.md
