name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  REBOND_SITE: ${{ vars.REBOND_SITE }}

jobs:
  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@1.95.0
      - run: scripts/build-web dist
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: dist/rebond.html

  package:
    needs: page
    strategy:
      matrix:
        # The program needs a C library at least as new as the one that it was built with.
        system: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@1.95.0
      - uses: actions/download-artifact@v5
        with:
          name: page
          path: dist
      - run: scripts/package dist/rebond.html
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: packages

  release:
    needs: package
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: packages
          merge-multiple: true
      - run: scripts/release "$GITHUB_REF_NAME" packages/*
        env:
          GH_TOKEN: ${{ github.token }}
