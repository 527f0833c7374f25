#!/bin/sh
# Installs the last commit in each way that users do, each into a clean place outside the checkout, and runs the main
# job with it. These are release builds: expect tens of minutes on two cores.
#
# usage: scripts/check-install.sh [wheel] [git] [cargo]      (all three by default)
set -eu
root=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
commit=$(git -C "$root" rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
git clone -q "$root" source
git -C source checkout -q "$commit"
cp source/data/demo.parquet corpus.parquet
# The builds share their compiled dependencies, and nothing else.
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$work/target}"

run_command() {
    "$1/bin/warpwave" index corpus.parquet -o "$1/out"
    test -s "$1/out/report.html"
    "$1/bin/warpwave" export "$1/out" -o "$1/pairs"
}

install_package() {
    python3 -m venv "$1"
    "$1/bin/pip" install -q "$2"
    run_command "$1"
    "$1/bin/python" - "$1" <<'PYTHON'
import sys

import warpwave

pairs = warpwave.index("corpus.parquet", f"{sys.argv[1]}/from-python").pairs
assert pairs["status"].to_pylist().count("paired") >= 30
assert pairs.equals(warpwave.open(f"{sys.argv[1]}/out").pairs)
PYTHON
}

for way in ${*:-wheel git cargo}; do
    case $way in
    wheel)
        python3 -m pip wheel -q --no-deps -w dist ./source
        install_package wheel dist/warpwave-*-abi3-*.whl
        ;;
    git) install_package git "git+file://$root@$commit" ;;
    cargo)
        cargo install -q --locked --root cargo --git "file://$root" --rev "$commit" warpwave
        run_command cargo
        ;;
    *)
        echo "usage: $0 [wheel] [git] [cargo]" >&2
        exit 2
        ;;
    esac
    echo "ok: $way"
done
