# Looks for new failures each night. `solver` and `build` come from specforge.yml.
name: specforge fuzz
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  fuzz:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: pipx install git+https://github.com/nickharris808/specforge-action@v1
      - run: specforge-action fuzz --seconds 1200 -o failures
      - if: ${{ failure() }}
        uses: actions/upload-artifact@v6
        with:
          name: failures
          path: failures
