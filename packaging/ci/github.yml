# A workflow that runs the suite in two shards, merges their reports, and fuzzes.
# The variable WIREPROOF_URL is where you keep the tarball that `make dist` builds.
name: Wireproof
on: [push, pull_request]
permissions:
  contents: read
env:
  WIREPROOF_URL: ${{ vars.WIREPROOF_URL }}

jobs:
  suite:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - run: curl -fsSL "$WIREPROOF_URL" | tar -xz --one-top-level=.wireproof --strip-components=1
      - uses: ./.wireproof
        with:
          command: ./adapter
          known-failures: known-failures.txt
          shard: ${{ matrix.shard }}/2
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: wireproof-reports

  merge:
    needs: suite
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - run: curl -fsSL "$WIREPROOF_URL" | tar -xz --one-top-level=.wireproof --strip-components=1
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - uses: ./.wireproof
        with:
          merge: shards
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: wireproof-reports

  fuzz:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: curl -fsSL "$WIREPROOF_URL" | tar -xz --one-top-level=.wireproof --strip-components=1
      - uses: ./.wireproof
        with:
          command: ./adapter
          fuzz: pi-codec
          options: --time 60
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: findings
          path: wireproof-reports
