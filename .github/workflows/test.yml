name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 24]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm test
      - name: Test the packaged extension in desktop VS Code
        if: runner.os != 'Linux'
        run: npm run test:editor
      - name: Test the packaged extension in desktop VS Code, on a virtual screen
        if: runner.os == 'Linux'
        run: xvfb-run --auto-servernum npm run test:editor
