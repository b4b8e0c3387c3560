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

usable_nvcc() {
  local candidate
  for candidate in "$(command -v nvcc)" /usr/local/cuda/bin/nvcc "$root/.toolkit/bin/nvcc"; do
    if [[ -x $candidate && $("$candidate" --version) =~ release\ (1[2-9]) ]]; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

fetch_nvcc() {
  local conda
  if conda=$(type -P micromamba mamba conda | head -1) && [[ $conda ]]; then
    echo "installing nvcc from conda-forge into $root/.toolkit" >&2
    "$conda" create -q -y -p "$root/.toolkit" --override-channels -c conda-forge 'cuda-nvcc>=12,<14' >&2
  elif command -v apt-get >/dev/null && as_root apt-get update -qq &&
    [[ $(apt-cache policy nvidia-cuda-toolkit) =~ Candidate:\ 1[2-9] ]]; then
    apt_install nvidia-cuda-toolkit
  fi
}

# Configures $build. The arguments go to CMake.
configure() {
  need g++:g++ binutils:addr2line cmake:cmake ninja-build:ninja
  need 'libcli11-dev:<CLI/CLI.hpp>' 'libfmt-dev:<fmt/core.h>' 'libseccomp-dev:<seccomp.h>' \
    'libyaml-cpp-dev:<yaml-cpp/yaml.h>' 'nettle-dev:<nettle/sha2.h>' 'nlohmann-json3-dev:<nlohmann/json.hpp>' \
    'libarchive-dev:<archive.h>' 'libbz2-dev:<bzlib.h>' 'liblzma-dev:<lzma.h>' 'zlib1g-dev:<zlib.h>' \
    'libzstd-dev:<zstd.h>' 'libcsv-dev:<csv.h>' 'libutf8proc-dev:<utf8proc.h>' 'libpng-dev:<png.h>' \
    'libabsl-dev:<absl/time/time.h>' tzdata:/usr/share/zoneinfo/zone1970.tab
  local nvcc
  nvcc=$(usable_nvcc) || nvcc=$(fetch_nvcc; usable_nvcc) ||
    fail "nvcc 12 or 13 is missing (it needs no GPU). Install NVIDIA's CUDA Toolkit and put nvcc on PATH, or install
micromamba or conda and run this again, which then fetches conda-forge's cuda-nvcc."
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DNVCC="$nvcc" "$@" >&2
}
