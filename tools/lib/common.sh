# shellcheck shell=bash
# What the scripts share: the folders, and installing packages. Source it from the checkout's root.

export BUILD_DIR=${BUILD_DIR:-build}
cache_dir=${XDG_CACHE_HOME:-$HOME/.cache}/gst-opencl-tools

apt_get() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300 "$@"
}

# Installs those of the packages that are missing, and asks for no password if none is.
# With --optional, a package that this release does not have is left out.
install_packages() {
  local optional=false missing=() available=() package
  if [[ $1 == --optional ]]; then
    optional=true
    shift
  fi
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu. Install what those call: $*" >&2
    return
  fi
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}"
  apt_get update
  for package in "${missing[@]}"; do
    if $optional && ! apt-get --simulate install "$package" &>/dev/null; then
      echo "This release has no $package; the tests that need it are skipped." >&2
    else
      available+=("$package")
    fi
  done
  apt_get install -y --no-install-recommends "${available[@]}"
}

# Installs conda-forge's packages into the cache, once, and prints their prefix.
conda_prefix() {
  local prefix=$cache_dir/$1
  shift
  if [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]]; then
    echo "Installing $* from conda-forge into $prefix" >&2
    rm -rf "$prefix"
    micromamba create -y -q -p "$prefix" --override-channels -c conda-forge "$@" >&2 || return
    echo "$*" >"$prefix/.packages"
  fi
  echo "$prefix"
}
