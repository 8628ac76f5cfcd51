#!/bin/sh
# run.sh BUILD [TARGET]: fuzzes that target for $FUZZ_SECONDS, or each of them, $JOBS at a time. Each corpus stays
# in BUILD for the next run, and an input that fails is left there too.
set -eu

build=$1
name=${2:-}
targets=$(dirname "$0")/targets
if [ -z "$name" ]; then
  for source in "$targets"/*.cc; do basename "$source" .cc; done | xargs -n 1 -P "${JOBS:-1}" sh "$0" "$build"
  exit
fi
[ -f "$targets/$name.cc" ] || { echo "no target is named $name; see tests/fuzz/targets" >&2 && exit 2; }

mkdir -p "$build/corpus/$name"
log=$build/$name.log
if ! "$build/tests/fuzz/fuzzer" "--$name" "$build/corpus/$name" -max_total_time="${FUZZ_SECONDS:-300}" \
  -max_len=16384 -timeout=20 -artifact_prefix="$build/$name-" >"$log" 2>&1; then
  tail -n 40 "$log"
  echo "$name failed: fix the bug, and save the input in tests/fuzz/inputs/$name/" >&2
  exit 1
fi
sed -n "s/^#\([0-9]*\).*DONE *cov: \([0-9]*\).*/$name: \1 inputs reached \2 edges, and none failed/p" "$log"
