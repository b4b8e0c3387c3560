# Sourced by the other scripts: installs what is missing on Debian or Ubuntu, and says what to install elsewhere.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build

fail() {
  echo "gridmark: $*" >&2
  exit 2
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    return 1
  fi
}

apt_install() {
  command -v apt-get >/dev/null && as_root apt-get update -qq &&
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

# Each argument is PACKAGE:PROOF. The proof that it is there, by whatever means, is a program, a /path or a <header>.
need() {
  local missing=() entry proof
  for entry; do
    proof=${entry#*:}
    if [[ $proof == \<* ]]; then
      echo "#if !__has_include($proof)"$'\n#error\n#endif' | g++ -E -x c++ - &>/dev/null && continue
    else
      { [[ $proof == /* && -e $proof ]] || command -v "$proof" >/dev/null; } && continue
    fi
    missing+=("${entry%%:*}")
  done
  ((${#missing[@]})) || return 0
  echo "installing ${missing[*]}" >&2
  apt_install "${missing[@]}" || fail "install these Debian packages, or your system's equivalents: ${missing[*]}"
}

# Installs what a build needs, other than CMake and nvcc.
need_libraries() {
  need g++:g++ binutils:addr2line
  need 'libcli11-dev:<CLI/CLI.hpp>' 'libfmt-dev:<fmt/format.h>' 'libseccomp-dev:<seccomp.h>' \
    'libyaml-cpp-dev:<yaml-cpp/yaml.h>' 'nettle-dev:<nettle/sha2.h>' 'nlohmann-json3-dev:<nlohmann/json.hpp>' \
    'libarchive-dev:<archive.h>' 'libbz2-dev:<bzlib.h>' 'liblzma-dev:<lzma.h>' 'zlib1g-dev:<zlib.h>' \
    'libzstd-dev:<zstd.h>' 'libcsv-dev:<csv.h>' 'libutf8proc-dev:<utf8proc.h>' 'libpng-dev:<png.h>' \
    'libabsl-dev:<absl/time/time.h>' 'libkainjow-mustache-dev:<kainjow/mustache.hpp>' \
    tzdata:/usr/share/zoneinfo/zone1970.tab
}

# Makes a Python environment in the folder $1, with the packages that follow.
python_tools() {
  local folder=$1
  shift
  [[ $(cat "$folder/packages" 2>/dev/null) != "$*" ]] || return 0
  need python3:python3
  python3 -m venv "$folder" >&2 || { apt_install python3-venv && python3 -m venv "$folder"; } || fail "install Python's venv"
  "$folder/bin/pip" install --quiet --disable-pip-version-check "$@" >&2 || fail "pip could not install $*"
  echo "$*" >"$folder/packages"
}

# Prints the path of an nvcc of CUDA 12 or 13. Without one, it fetches NVIDIA's wheels into .toolkit/.
provide_nvcc() {
  local candidate wheels
  for candidate in "${GRIDMARK_NVCC-}" "$(command -v nvcc)" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc"; do
    if [[ -f $candidate && $("$candidate" --version) =~ release\ 1[23]\. ]]; then
      echo "$candidate"
      return
    fi
  done
  wheels=$(sed -n 's/^nvcc = \["\(.*\)"\]$/\1/p' "$root/pyproject.toml")
  [[ -d $root/.toolkit/wheels ]] || echo "fetching nvcc into $root/.toolkit" >&2
  python_tools "$root/.toolkit/wheels" "$wheels"
  ls "$root"/.toolkit/wheels/lib/python3*/site-packages/nvidia/cu13/bin/nvcc
}

# Configures $build. The arguments go to CMake.
configure() {
  need_libraries
  need cmake:cmake ninja-build:ninja
  local nvcc
  nvcc=$(provide_nvcc)
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DNVCC="$nvcc" "$@" >&2
}
