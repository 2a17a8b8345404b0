# shellcheck shell=bash
# Sourced by the other scripts: installs the conda environment if needed and puts it on PATH.
root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
micromamba_release=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0

fail() {
  printf 'verselens: %s\n' "$1" >&2
  exit 1
}

download_micromamba() {
  local target=$1 platform expected actual
  case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) platform=linux-64 ;;
    Linux-aarch64) platform=linux-aarch64 ;;
    Darwin-x86_64) platform=osx-64 ;;
    Darwin-arm64) platform=osx-arm64 ;;
    *) fail "there is no micromamba for $(uname -sm). Install conda and run this again." ;;
  esac
  local url=$micromamba_release/micromamba-$platform
  echo "verselens: downloading micromamba" >&2
  mkdir -p "$(dirname "$target")"
  if ! expected=$(curl -fsSL "$url.sha256") || ! curl -fsSL -o "$target.part" "$url"; then
    fail "could not download $url. Check the network, or install micromamba, mamba or conda."
  fi
  if command -v sha256sum >/dev/null; then
    actual=$(sha256sum <"$target.part")
  else
    actual=$(shasum -a 256 <"$target.part")
  fi
  if [[ ${actual:0:64} != "${expected:0:64}" ]]; then
    rm "$target.part"
    fail "the download of micromamba does not match its published SHA-256 digest. Run this again."
  fi
  chmod +x "$target.part"
  mv "$target.part" "$target"
}

package_manager() {
  local name own=$root/.tools/micromamba
  for name in micromamba mamba conda; do
    type -P "$name" && return
  done
  [[ -x $own ]] || download_micromamba "$own"
  echo "$own"
}

# An environment holds absolute paths, so its stamp names both its recipe and its place.
ensure_environment() {
  local recipe=$1 prefix=$2 manager stamp
  stamp=$(cat "$recipe" && echo "$prefix")
  [[ -e $prefix/stamp && $(<"$prefix/stamp") == "$stamp" ]] && return
  manager=$(package_manager) || exit 1
  echo "verselens: installing libraries into $prefix (once; a few minutes)" >&2
  rm -rf "$prefix"
  "$manager" env create --yes --quiet --prefix "$prefix" --file "$recipe" >&2 ||
    fail "could not install $recipe. Check the network and the disk, then run this again."
  printf '%s\n' "$stamp" >"$prefix/stamp"
}

ensure_environment "$root/environment.yml" "$root/.environment"
export PATH=$root/.environment/bin:$PATH
# Flags meant for another compiler or environment would break the build.
unset CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH PKG_CONFIG_PATH PYTHONPATH
