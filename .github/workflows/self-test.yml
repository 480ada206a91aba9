name: Self-test
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  committed:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: good
        uses: ./
        with:
          submission: examples/submission.json
          suite: fresh-v1
          seed: 42
          require-proofs: true
          min-balanced-accuracy: 1
      - id: fabricated
        uses: ./
        continue-on-error: true
        with:
          submission: examples/fabricated.json
          suite: fresh-v1
          seed: 42
      - name: The good one passes, and the fabricated one fails for its traces
        env:
          GOOD: ${{ steps.good.outputs.passed }} ${{ steps.good.outputs.balanced-accuracy }}
          FABRICATED: ${{ steps.fabricated.outcome }} ${{ steps.fabricated.outputs.passed }} ${{ steps.fabricated.outputs.unreplayed-claims }}
        run: |
          test "$GOOD" = "true 1.0"
          test "$FABRICATED" = "failure false 10"
          test "$(jq '.runs[0].results | length' specforge.sarif)" = 10
  live:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - id: tasks
        uses: ./
        with:
          mode: tasks
          suite: fresh-v1
          seed: ${{ github.run_id }}
      - run: node examples/solver.js < specforge-tasks.jsonl > answers.jsonl
      - id: score
        uses: ./
        with:
          submission: answers.jsonl
          suite: fresh-v1
          seed: ${{ github.run_id }}
          baseline: none
          min-balanced-accuracy: 1
      - name: Both steps saw the same tasks
        env:
          WRITTEN: ${{ steps.tasks.outputs.task-set-digest }}
          SCORED: ${{ steps.score.outputs.task-set-digest }}
        run: |
          test -n "$WRITTEN"
          test "$WRITTEN" = "$SCORED"
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: bash .ci/example-history history && git -C history checkout -q sound
      - id: sound
        uses: ./check
        with: {working-directory: history, baseline: "git:main", build: make, solver: ./mc}
      - run: git -C history checkout -q unsound
      - id: unsound
        uses: ./check
        continue-on-error: true
        with: {working-directory: history, baseline: "git:main", build: make -B, solver: ./mc}
      - name: The sound change passes, and the unsound one fails for its verdicts
        env:
          SOUND: ${{ steps.sound.outputs.passed }} ${{ steps.sound.outputs.newly-wrong }}
          UNSOUND: ${{ steps.unsound.outcome }} ${{ steps.unsound.outputs.passed }}
          NEWLY_WRONG: ${{ steps.unsound.outputs.newly-wrong }}
        run: |
          test "$SOUND" = "true 0"
          test "$UNSOUND" = "failure false"
          test "$NEWLY_WRONG" -gt 0
