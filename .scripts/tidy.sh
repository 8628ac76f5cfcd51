#!/bin/sh
# tidy.sh CLANG_TIDY FOLDER CHECKS UNIT   runs clang-tidy on one unit of FOLDER's compile_commands.json, unless it
# has passed before with the same version, settings, compiler flags, sources and project headers.
set -eu
tidy=$1 folder=$2 checks=$3 unit=$4

inputs() {
  "$tidy" --version
  echo "$checks"
  grep -F "$unit" "$folder/compile_commands.json"
  # -MG passes over the headers that are not found without the unit's own flags, such as generated ones.
  "${CXX:-c++}" -std=c++20 -I. -MM -MG "$unit" | tr -s ' \134' '\n' | grep -E '[.](h|cc)$' |
    while IFS= read -r file; do if [ -f "$file" ]; then cat "$file"; fi; done
  cat .clang-tidy "$0"
}
sum=$(inputs | cksum)
if [ "$sum" = "$(cat "$unit.passed" 2>/dev/null)" ]; then exit 0; fi

"$tidy" --quiet --config-file=.clang-tidy -p "$folder" "$checks" "$unit" \
  --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-deprecated-declarations \
  --extra-arg=-Xclang --extra-arg=-analyzer-config --extra-arg=-Xclang --extra-arg=mode=shallow,max-nodes=2500
echo "$sum" >"$unit.passed"
