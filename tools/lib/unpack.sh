# shellcheck shell=bash
# Debian's packages of any suite, unpacked into the cache and not installed. Source common.sh first.

# Sets `apt` to an apt-get that keeps its state in FOLDER, knows only this SUITE on the system's own
# mirror, and takes nothing for installed. KIND is deb or deb-src.
#
# Usage: use_suite FOLDER KIND SUITE
use_suite() {
  local mirrors
  # shellcheck disable=SC2016,SC1091 # one of apt's own variables
  mirrors=$(source /etc/os-release &&
    apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $VERSION_CODENAME")
  apt=(apt-get -qq -o Acquire::Retries=3 -o "Dir::Etc::SourceList=$1/sources.list"
    -o Dir::Etc::SourceParts=- -o "Dir::State=$1" -o "Dir::State::status=$1/status"
    -o "Dir::Cache=$1" -o "APT::Sandbox::User=$(id -un)" -o Debug::NoLocking=true)
  mkdir -p "$1"/{lists,archives}/partial
  touch "$1/status"
  echo "$2 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirrors%%$'\n'*} $3 main" \
    >"$1/sources.list"
  "${apt[@]}" update --error-on=any >&2
}

# Unpacks the PACKAGES of a SUITE and all that they depend on, once, and prints the folder. Its file
# `versions` lists them.
#
# Usage: unpacked_prefix NAME SUITE PACKAGE...
unpacked_prefix() {
  local prefix=${cache_dir:?}/$1 suite=$2 package apt
  shift 2

  if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$suite $*" ]]; then
    echo "Unpacking $* of Debian $suite into $prefix" >&2
    rm -rf "$prefix"
    use_suite "$prefix/.apt" deb "$suite" &&
      "${apt[@]}" --yes --download-only --no-install-recommends install "$@" >&2 || return
    for package in "$prefix"/.apt/archives/*.deb; do
      dpkg-deb --show "$package" >>"$prefix/versions" && dpkg-deb -x "$package" "$prefix" || return
    done
    rm -rf "$prefix/.apt"
    echo "$suite $*" >"$prefix/.packages"
  fi
  echo "$prefix"
}

# The same with Mesa's rusticl, which then works in a folder where `usr` is the prefix's. It has its
# library's path built in, and looks for clang's headers in usr/lib/lib.
mesa_prefix() {
  local prefix driver
  prefix=$(unpacked_prefix "$@" mesa-opencl-icd) || return
  driver=$(realpath "$prefix"/usr/lib/*/libRusticlOpenCL.so.1)
  if [[ ! -e $prefix/usr/lib/lib ]]; then
    LC_ALL=C sed -i 's|/usr/lib/clc/|usr//lib/clc/|g' "$driver" && ln -s . "$prefix/usr/lib/lib" || return
  fi
  echo "$prefix"
}
