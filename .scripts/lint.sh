#!/bin/sh
# lint.sh format                 rewrites the sources
# lint.sh check FOLDER [REGEX]   runs every linter; REGEX picks the targets that clang-tidy reads
set -eu

# From version 22 clang-tidy passes over library headers, which more than halves its time.
format=$(command -v clang-format-16 || command -v clang-format)
tidy=$(command -v clang-tidy-22 || command -v clang-tidy || true)
sources() { find common tools tests -name node_modules -prune -o \( -name '*.cc' -o -name '*.h' \) -print0; }

if [ "$1" = format ]; then
  sources | xargs -0 "$format" -i
  exit
fi
folder=$2
part=${3:-.}

echo "the order of includes, clang-format, mandoc, shellcheck"
sh .scripts/layers.sh
sources | xargs -0 "$format" --dry-run -Werror
# Below "warning" mandoc only says that pages which are not installed yet cannot be found.
mandoc -Tlint -Wwarning man/*.[157]
find .ci .scripts examples tests -name node_modules -prune -o \( -name '*.sh' -o -path .ci/run \) -print0 |
  xargs -0 shellcheck

# Debian 12 has no package of ruff, and an old one of mypy.
echo "ruff, mypy"
ruff=$folder/python/bin/ruff
mypy=$folder/python/bin/mypy
if [ ! -x "$mypy" ]; then
  python3 -m venv "$folder/python"
  "$folder/python/bin/pip" install -q --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
fi
"$ruff" check --quiet --no-cache --line-length 120 --extend-exclude node_modules tests
"$ruff" format --quiet --no-cache --line-length 120 --extend-exclude 'node_modules,*.md' --check tests
# Without PyTorch, which is gigabytes.
"$mypy" --no-error-summary --cache-dir=/dev/null --disallow-untyped-defs --ignore-missing-imports tests/memory/judge/*.py

# Most of clang-tidy's time goes into parsing library headers, so it reads each target as one unit. Its analyzer
# looks into included sources only when the unit's name holds "UnifiedSource". Deprecations are left to the
# compiler: clang finds some inside libstdc++ 12.
echo "clang-tidy"
# The analyzer follows every branch of every assertion, Catch2 takes comparisons apart by chaining them, and tests
# have fixed seeds and constant strings. Comparing with an empty list prints what was in it.
not_for_tests='-clang-analyzer-*,-bugprone-chained-comparison,-bugprone-random-generator-seed,-bugprone-throwing-static-*'
not_for_tests=$not_for_tests,-readability-container-size-empty
cmake -S . -B "$folder" -DOM_TESTS=ON -DOM_STATIC_RUNTIME=OFF >/dev/null
sed 's/unity_0_cxx\.cxx"/UnifiedSource.cc"/' "$folder/compile_commands.json" >"$folder/commands"
mv "$folder/commands" "$folder/compile_commands.json"
sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' "$folder/compile_commands.json" | grep -E "$part" |
  while IFS= read -r unit; do
    cp "$(dirname "$unit")/unity_0_cxx.cxx" "$unit"
    case $unit in
      */"$(basename "$folder")"/tests/*) printf '%s\0' "--checks=$not_for_tests" "$unit" ;;
      *) printf '%s\0' --checks= "$unit" ;;
    esac
  done |
  xargs -0 -n 2 -P "${JOBS:-2}" sh .scripts/tidy.sh "$tidy" "$folder"
