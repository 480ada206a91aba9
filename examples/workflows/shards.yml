# Solves one set on four machines, then scores all the answers together.
name: specforge
on: pull_request
permissions:
  contents: read
jobs:
  solve:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: nickharris808/specforge-action@v1
        with:
          mode: tasks
          suite: fresh-v1
          seed: ${{ github.run_id }}
          n: 200
          difficulty: hard
          shard: ${{ matrix.shard }}/4
      - env:
          SHARD: ${{ matrix.shard }}
        run: node solver.js < specforge-tasks.jsonl > "answers-$SHARD.jsonl"
      - uses: actions/upload-artifact@v6
        with:
          name: answers-${{ matrix.shard }}
          path: answers-${{ matrix.shard }}.jsonl
  gate:
    needs: solve
    if: ${{ !cancelled() }} # a skipped check counts as passed, so a lost shard must not skip this job
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: answers-*
          merge-multiple: true
          path: shards
      - uses: nickharris808/specforge-action@v1
        with:
          submission: shards/*.jsonl
          suite: fresh-v1
          seed: ${{ github.run_id }}
          n: 200
          difficulty: hard
          baseline: none
          min-balanced-accuracy: 0.9
