name: Test and publish

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    env:
      # A newer clippy has new warnings, which would fail a push that changed nothing.
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - uses: actions/cache@v6
        with:
          path: ~/.cache/tacflow
          key: tools-${{ hashFiles('Cargo.lock', 'wasm-pack.toml') }}
      # The runner has Chrome, Firefox and their drivers already.
      - run: sudo apt-get update && sudo apt-get install --yes graphviz webkit2gtk-driver xvfb
      - run: cargo xtask test
      - run: cargo xtask firefox
      - run: cargo xtask webkit
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist/site

  publish:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
