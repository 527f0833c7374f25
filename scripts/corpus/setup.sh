#!/bin/sh
# Installs the compilers that built the corpora into $TC. It needs micromamba, pip and Debian's apt, and no GPU.
set -eu
TC=${TC:?set TC to an empty folder}
micromamba create -y -p "$TC/cuda128" -c conda-forge cuda-version=12.8 cuda-nvcc cuda-cuobjdump \
    cuda-nvdisasm cuda-cudart-dev cuda-cccl cuda-cuxxfilt libcurand-dev
micromamba create -y -p "$TC/rocm" -c conda-forge --no-deps rocm-device-libs
[ "$(id -u)" = 0 ] && sudo= || sudo=sudo
$sudo apt-get update && $sudo apt-get install -y --no-install-recommends clang-19 lld-19 llvm-19
# The Triton wheel carries the HIP 6.1 headers, which neither Debian nor conda-forge has.
python3 -m pip download --no-deps triton==3.2.0 -d "$TC/whl"
unzip -q -o "$TC"/whl/triton*.whl 'triton/backends/amd/include/*' -d "$TC/triton"
