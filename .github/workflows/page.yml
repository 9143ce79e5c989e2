name: Page

on:
  push:
    branches: [main]

permissions:
  contents: read

concurrency: page

jobs:
  build:
    runs-on: ubuntu-24.04
    env:
      REBOND_SITE: ${{ vars.REBOND_SITE }}
    steps:
      - uses: actions/checkout@v5
      - uses: dtolnay/rust-toolchain@1.95.0
      - run: scripts/build-web dist
      - uses: actions/upload-pages-artifact@v4
        with:
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
