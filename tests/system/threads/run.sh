#!/bin/sh
# run.sh BUILD SANITIZED [REGEX]: runs the tests of BUILD with the ThreadSanitizer build of the tools in SANITIZED.
# Reports go to files, because a server that a test kills cannot report them through its exit status.
set -eu

build=$(cd "$1" && pwd)
sanitized=$(cd "$2" && pwd)
for tool in "$build"/bin/*; do
  [ -e "$sanitized/bin/${tool##*/}" ] || ln -s "$tool" "$sanitized/bin/"
done
rm -f "$sanitized"/race.*

# ThreadSanitizer does not work with the address space randomisation of recent Linux kernels, so turn that off.
fixed=$(command -v setarch) && fixed="$fixed -R"
status=0
OM_BIN=$sanitized/bin TSAN_OPTIONS="log_path=$sanitized/race atexit_sleep_ms=0" $fixed \
  ctest --test-dir "$build" --output-on-failure --no-tests=error -R "${3:-^om-(browser|capture|dream|grep|parse|score|serve)/}" || status=1
if cat "$sanitized"/race.* 2>/dev/null; then exit 1; fi
echo "ThreadSanitizer reported nothing."
exit "$status"
