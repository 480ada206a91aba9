name: Release
on:
  release:
    types: [released]
permissions:
  contents: write
jobs:
  move-major-tag:
    if: startsWith(github.event.release.tag_name, 'v1.')
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: The tag matches the package's version
        run: grep -qx "VERSION = \"${GITHUB_REF_NAME#v}\"" specforge_action/basics/about.py
      - name: The image builds and scores
        run: bash .ci/image
      - name: Move v1
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          commit="$(git rev-parse HEAD)"
          if gh api "repos/$GITHUB_REPOSITORY/git/ref/tags/v1" --silent; then
            gh api -X PATCH "repos/$GITHUB_REPOSITORY/git/refs/tags/v1" -f sha="$commit" -F force=true
          else
            gh api "repos/$GITHUB_REPOSITORY/git/refs" -f ref=refs/tags/v1 -f sha="$commit"
          fi
