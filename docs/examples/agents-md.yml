# Fails a pull request whose change to AGENTS.md makes the agent worse on forkpoint.suite.json.
# Copy it to .github/workflows, and set two things in the repository's settings:
#   the variable FORKPOINT_PACKAGE   a git URL or tarball of Forkpoint that npm can install
#   the secret ANTHROPIC_API_KEY     which pull requests from forks do not get, so they are skipped
name: Agent instructions

on:
  pull_request:
    paths: ["**/AGENTS.md"]

permissions:
  contents: read

concurrency:
  group: agent-instructions-${{ github.ref }}
  cancel-in-progress: true

env:
  FORKPOINT_PACKAGE: ${{ vars.FORKPOINT_PACKAGE }}

jobs:
  shard:
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
        with:
          # Tasks start from old commits.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Forkpoint and the agent
        run: |
          npm install --prefix "$RUNNER_TEMP/tools" "$FORKPOINT_PACKAGE" @agentclientprotocol/claude-agent-acp
          echo "$RUNNER_TEMP/tools/node_modules/.bin" >> "$GITHUB_PATH"
      - name: Run this shard
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BASE: ${{ github.event.pull_request.base.sha }}
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        run: >
          forkpoint suite run --agent claude --permissions all --trials 5
          --variant "harness=@$BASE" --variant harness=@HEAD
          --shard "$SHARD/$SHARDS" --out "$RUNNER_TEMP/shard-$SHARD.forkpoint"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-${{ matrix.shard }}.forkpoint
          overwrite: true

  verdict:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Forkpoint
        run: |
          npm install --prefix "$RUNNER_TEMP/tools" "$FORKPOINT_PACKAGE"
          echo "$RUNNER_TEMP/tools/node_modules/.bin" >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - name: Merge the shards, and fail on a regression
        run: >
          forkpoint suite merge "$RUNNER_TEMP"/shards/*.forkpoint
          --summary "$GITHUB_STEP_SUMMARY" --fail-on reject
