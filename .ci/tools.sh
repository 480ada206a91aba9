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

# need_from_conda PROGRAM, whose conda-forge package has the same name
need_from_conda() {
  export PATH="$PATH:$CACHE/$1/bin"
  command -v "$1" > /dev/null && return
  if ! command -v micromamba > /dev/null; then
    echo "Install $1, or micromamba so that this script can." >&2
    return 1
  fi
  micromamba create -y -q -p "$CACHE/$1" -c conda-forge "$1" > /dev/null
}
