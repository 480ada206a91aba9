# Publishes the history of submission.json, and a badge, on GitHub Pages.
name: scores
on:
  push:
    branches: [main]
permissions:
  contents: read
  pages: write
  id-token: write
jobs:
  publish:
    runs-on: ubuntu-latest
    environment: github-pages
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: pipx install git+https://github.com/nickharris808/specforge-action@v1
      - run: specforge-action compare --history submission.json --html-file site/index.html --badge-file site/badge.svg
      - uses: actions/upload-pages-artifact@v4
        with: {path: site}
      - uses: actions/deploy-pages@v4
