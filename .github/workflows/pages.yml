name: Test and publish

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: actions/cache@v4
        with:
          path: ~/.cache/tacflow
          key: tools-${{ hashFiles('Cargo.lock', 'wasm-pack.toml') }}
      # The runner has Chrome, Firefox and their drivers already.
      - run: sudo apt-get update && sudo apt-get install --yes graphviz
      - run: cargo xtask test
      - run: cargo xtask firefox
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist/site

  publish:
    if: github.event_name == 'push'
    needs: test
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
