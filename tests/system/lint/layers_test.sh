#!/bin/sh
# Runs .scripts/layers.sh on a small tree, first with includes that are allowed and then with each kind that is not.
set -eu
layers=$(cd "$(dirname "$0")/../../../.scripts" && pwd)/layers.sh
tree=$(mktemp -d)
trap 'rm -rf "$tree"' EXIT
cd "$tree"
mkdir -p common/low/first common/low/second common/high common/unlisted tools/om-a tools/om-b
printf 'set(folders\n  low/first low/second\n  high\n)\n' >common/CMakeLists.txt
include() { printf '#include "%s"\n' "$2" >"$1"; }

include common/high/fine.cc common/low/second/x.h
include common/low/second/fine.cc common/low/first/x.h
include tools/om-a/fine.cc common/high/x.h
include tools/om-a/own.cc tools/om-a/x.h
sh "$layers"

refuses() {
  include "$1" "$2"
  if sh "$layers" 2>said || ! grep -q "^$1:1: " said; then
    echo "$1 may not include $2, but the check did not say so" >&2
    exit 1
  fi
  rm "$1"
}
refuses common/low/second/x.cc common/high/x.h
refuses common/low/first/x.h common/low/second/x.h
refuses common/high/x.cc tools/om-a/x.h
refuses common/high/x.cc ../unlisted/x.h
refuses common/unlisted/x.cc common/high/x.h
refuses tools/om-a/x.cc tools/om-b/x.h
refuses tools/om-a/x.cc tests/support/x.h
