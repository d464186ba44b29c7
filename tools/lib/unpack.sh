# shellcheck shell=bash
# Debian's packages of any suite, unpacked into the cache and not installed. Source common.sh first.

# The system's own mirror of Debian.
debian_mirror() {
  # shellcheck disable=SC2016
  apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1
}

# Unpacks the PACKAGES of a SUITE and all that they depend on, once, and prints the folder. Its file
# `versions` lists them.
#
# Usage: unpacked_prefix NAME SUITE PACKAGE...
unpacked_prefix() {
  local prefix=${cache_dir:?}/$1 suite=$2 package
  local apt=$prefix/.apt
  local options=(-qq -o "Dir::Etc::sourcelist=$apt/sources.list" -o Dir::Etc::sourceparts=-
    -o "Dir::State=$apt" -o "Dir::State::status=$apt/status" -o "Dir::Cache=$apt"
    -o APT::Install-Recommends=false -o Debug::NoLocking=true)
  shift 2

  if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$suite $*" ]]; then
    echo "Unpacking $* of Debian $suite into $prefix" >&2
    rm -rf "$prefix"
    mkdir -p "$apt"/{lists,archives}/partial
    touch "$apt/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(debian_mirror) $suite main" \
      >"$apt/sources.list"
    apt-get "${options[@]}" update >&2 &&
      apt-get "${options[@]}" --yes --download-only install "$@" >&2 || return
    for package in "$apt"/archives/*.deb; do
      dpkg-deb --show "$package" >>"$prefix/versions" && dpkg-deb -x "$package" "$prefix" || return
    done
    rm -rf "$apt"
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
