# Runs the pull request's solver and the base's on tasks that neither has seen, and compares them.
name: specforge
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: base
          persist-credentials: false
      - uses: nickharris808/specforge-action@v1
        with:
          mode: tasks
          suite: fresh-v1
          seed: ${{ github.run_id }}
          n: 100
      # Your own solver goes here: blind tasks in, one answer with its id per line out.
      - run: node solver.js < specforge-tasks.jsonl > answers.jsonl
      - run: node base/solver.js < specforge-tasks.jsonl > base-answers.jsonl
      - uses: nickharris808/specforge-action@v1
        with:
          submission: answers.jsonl
          baseline: base-answers.jsonl
          suite: fresh-v1
          seed: ${{ github.run_id }}
          n: 100
          min-balanced-accuracy: 0.9
