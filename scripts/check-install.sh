#!/bin/sh
# Installs the last commit in each way that users do, each into an empty place outside the checkout, and runs the main
# job with it. The wheel and the sdist are left in dist/. Each way is a release build of several minutes.
#
# usage: scripts/check-install.sh [wheel] [sdist] [git] [cargo]      (all four by default)
set -eu
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
commit=$(git -C "$root" rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
# The builds share their compiled dependencies, and nothing else.
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-$work/target}")
export CARGO_TARGET_DIR
cd "$work"
git clone -q "$root" source
git -C source -c advice.detachedHead=false checkout -q "$commit"
cp source/data/demo.parquet corpus.parquet
mkdir -p "$root/dist"

# Builds a package from the clone into the folder `built`. The tools keep one path, since cargo compiles everything
# again when the linker moves.
tools=$CARGO_TARGET_DIR/packaging
build_package() {
    python3 -m venv "$tools"
    "$tools/bin/pip" install -q --disable-pip-version-check 'maturin[zig]' auditwheel
    rm -rf built
    (cd source && PATH=$tools/bin:$PATH maturin "$@" --out ../built)
    cp built/* "$root/dist"
}

run_command() {
    "$1/bin/warpwave" index corpus.parquet -o "$1/out" --verify
    test -s "$1/out/report.html"
    "$1/bin/warpwave" export "$1/out" -o "$1/pairs"
}

# Takes the folder, the PATH that pip may use, and pip's arguments.
install_package() {
    python3 -m venv "$1"
    folder=$1
    path=$2
    shift 2
    PATH=$path "$folder/bin/pip" install -q --disable-pip-version-check --no-cache-dir "$@"
    (PATH=$path run_command "$folder")
    PATH=$path "$folder/bin/python" - "$folder" <<'PYTHON'
import sys

import warpwave

pairs = warpwave.index("corpus.parquet", f"{sys.argv[1]}/from-python", verify=True).pairs
assert pairs["status"].to_pylist().count("paired") >= 30
assert pairs.equals(warpwave.open(f"{sys.argv[1]}/out").pairs)
PYTHON
}

[ $# -gt 0 ] || set -- wheel sdist git cargo
for way; do
    case $way in
    wheel)
        # zig links against the oldest C library that the tag allows, whatever this machine has.
        build_package build --quiet --release --zig --compatibility manylinux2014
        "$tools/bin/auditwheel" show built/*.whl | tr '\n' ' ' | grep 'following platform tag: *"manylinux_2_17_'
        # No Rust, no C compiler and nothing else is on this PATH.
        install_package wheel "$work/wheel/bin" --only-binary :all: built/warpwave-*-abi3-manylinux*.whl
        ;;
    sdist)
        build_package sdist
        # Its files are dated in the past, so cargo would take our crates from an earlier build for them.
        (cd source && cargo clean -q --release --workspace)
        install_package sdist "$PATH" built/warpwave-*.tar.gz
        ;;
    git) install_package git "$PATH" "git+file://$root@$commit" ;;
    cargo)
        cargo install -q --locked --root cargo --git "file://$root" --rev "$commit" warpwave
        run_command cargo
        ;;
    *)
        echo "usage: $0 [wheel] [sdist] [git] [cargo]" >&2
        exit 2
        ;;
    esac
    echo "ok: $way"
done
