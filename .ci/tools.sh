# Installs the programs that the checks need. Sourced by the other scripts here.

CACHE="${XDG_CACHE_HOME:-$HOME/.cache}/specforge-action"

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# need PROGRAM DEBIAN_PACKAGE
need() {
  command -v "$1" > /dev/null && return
  if [ -z "${apt_is_updated:-}" ]; then
    as_root apt-get update -qq
    apt_is_updated=1
  fi
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$2" > /dev/null
}

need_actionlint() {
  export PATH="$PATH:$CACHE/actionlint/bin"
  command -v actionlint > /dev/null && return
  if ! command -v micromamba > /dev/null; then
    echo "Install actionlint, or micromamba so that this script can." >&2
    return 1
  fi
  micromamba create -y -q -p "$CACHE/actionlint" -c conda-forge actionlint > /dev/null
}
