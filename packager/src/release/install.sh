#!/bin/sh
# Downloads this machine's archive, checks it against the SHA-256 below, and installs its programs.
# Nothing runs before the last line, so a download of this script that is cut short does nothing.

# Quoted text is meant as it stands, whatever it looks like.
# shellcheck disable=SC1003,SC1112,SC2016,SC2088
describe_release() {
  # woc describes the release here.
  :
}

usage() {
  cat <<END
Installs $TITLE.

  --dir DIR        where to put it; or set ${VARIABLES}_INSTALL_DIR [default: ~/.local/bin]
  --base-url URL   a mirror, or a directory, with the archives; or set ${VARIABLES}_DOWNLOAD_URL
  --target NAME    the build to install, such as linux-arm64 [default: this machine's]
END
}

fail() {
  printf 'install.sh: %s\n' "$1" >&2
  exit 1
}

has() {
  command -v "$1" >/dev/null 2>&1
}

read_options() {
  source=${MIRROR:-$BASE_URL}
  directory=$CHOSEN_DIRECTORY
  target=
  while [ $# -gt 0 ]; do
    case $1 in
      -h | --help) usage && exit ;;
      --dir=* | --base-url=* | --target=*) option=${1%%=*} value=${1#*=} ;;
      --dir | --base-url | --target)
        [ $# -gt 1 ] || fail "$1 needs a value"
        option=$1 value=$2
        shift
        ;;
      *) fail "unknown option $1; --help lists them" ;;
    esac
    shift
    case $option in
      --dir) directory=$value ;;
      --base-url) source=$value ;;
      --target) target=$value ;;
    esac
  done

  [ -n "$directory${HOME:-}" ] || fail "HOME is not set; choose a directory with --dir"
  directory=${directory:-$HOME/.local/bin}
  case $directory in
    /*) ;;
    \~ | \~/*) directory=$HOME${directory#?} ;;
    *) directory=$PWD/$directory ;;
  esac
  case $directory in ?*/) directory=${directory%/} ;; esac
}

this_machine() {
  case $(uname -s) in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    MINGW* | MSYS* | CYGWIN*) system=windows ;;
    *) system=$(uname -s) ;;
  esac
  case $(uname -m) in
    x86_64 | amd64) echo "$system-x64" ;;
    aarch64 | arm64) echo "$system-arm64" ;;
    *) echo "$system-$(uname -m)" ;;
  esac
}

# Sets checksum, archive and folder.
choose_archive() {
  target=${target:-$(this_machine)}
  case $target in windows-*) fail "use install.ps1 on Windows" ;; esac
  while read -r listed checksum archive folder; do
    [ "$listed" != "$target" ] || return 0
  done <<END
$ARCHIVES
END
  fail "$TITLE has no installable build for $target"
}

fetch() {
  if [ -z "$source" ]; then
    source=$(dirname -- "$0")
    [ -f "$source/$archive" ] ||
      fail "$archive is not beside this script; say where it is with --base-url or ${VARIABLES}_DOWNLOAD_URL"
  fi
  url=${source%/}/$archive
  if [ -d "$source" ]; then
    cp -- "$url" "$scratch/archive"
  elif has curl; then
    curl --fail --silent --show-error --location --globoff --output "$scratch/archive" --url "$url"
  elif has wget; then
    wget -O "$scratch/archive" -- "$url"
  else
    fail "curl or wget is needed to download $url"
  fi || fail "cannot download $url; nothing was installed"
}

verify() {
  if has sha256sum; then
    found=$(sha256sum)
  elif has shasum; then
    found=$(shasum -a 256)
  elif has openssl; then
    found=$(openssl dgst -sha256 -r)
  else
    fail "sha256sum, shasum or openssl is needed to verify the checksum; nothing was installed"
  fi <"$scratch/archive"
  [ "${found%% *}" = "$checksum" ] ||
    fail "the checksum of $url is ${found%% *}, not $checksum: it is cut short or altered; nothing was installed"
}

stage() {
  [ ! -d "$directory/$1" ] || fail "$directory/$1 is a directory; nothing was installed"
  { cp "$scratch/$folder/$1" "$staging/$1" && chmod 755 "$staging/$1"; } ||
    fail "cannot write in $directory; nothing was installed"
}

# A rename leaves a running copy undisturbed, and never shows half a program.
put_in_place() {
  mv -f "$staging/$1" "$directory/$1"
  printf 'installed %s\n' "$directory/$1"
}

main() {
  set -eu
  describe_release
  read_options "$@"
  choose_archive

  scratch=$(mktemp -d) staging=
  trap 'rm -rf "$scratch" ${staging:+"$staging"}' EXIT
  trap 'exit 1' HUP INT TERM
  fetch
  verify
  (cd "$scratch" && tar -xzf archive) || fail "cannot unpack $archive; nothing was installed"

  { mkdir -p "$directory" && staging=$(mktemp -d "$directory/.installing.XXXXXX"); } ||
    fail "cannot write in $directory; choose another directory with --dir"
  for_each_program stage
  for_each_program put_in_place

  case :$PATH: in
    *:"$directory":*) printf '%s is ready\n' "$TITLE" ;;
    *) printf '%s is ready; add %s to PATH to run it by name\n' "$TITLE" "$directory" ;;
  esac
}

{ main "$@"; }
