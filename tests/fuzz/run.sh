#!/bin/sh
# run.sh BUILD [TARGET]: fuzzes each target, or that one, for $FUZZ_SECONDS. Each corpus stays in BUILD for the
# next run, and an input that breaks a promise is left there too.
set -eu

build=$1
failed=0
for source in "$(dirname "$0")"/targets/*.cc; do
  name=$(basename "$source" .cc)
  [ "${2:-$name}" = "$name" ] || continue
  mkdir -p "$build/corpus/$name"
  log=$build/$name.log
  if "$build/tests/fuzz/fuzzer" "--$name" "$build/corpus/$name" -max_total_time="${FUZZ_SECONDS:-300}" \
    -max_len=16384 -timeout=20 -artifact_prefix="$build/$name-" >"$log" 2>&1; then
    sed -n "s/^#\([0-9]*\).*DONE *cov: \([0-9]*\).*/$name: \1 inputs reached \2 edges, and none failed/p" "$log"
  else
    tail -n 40 "$log"
    echo "$name failed: mend it, and keep the input in tests/fuzz/inputs/$name/" >&2
    failed=1
  fi
done
[ -n "${log:-}" ] || { echo "no target is named ${2:-}; see tests/fuzz/targets" >&2 && exit 2; }
exit "$failed"
