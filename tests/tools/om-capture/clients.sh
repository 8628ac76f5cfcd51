#!/bin/sh
# clients.sh BUILD   runs the real Claude Code, Codex and Chromium through om-capture. Linux only.
#
# The two agents are fetched from npm into BUILD/clients. The tests then run in a network namespace that has
# only loopback, each client with a scratch home folder and a dummy key.
set -eu

build=$(cd "$1" && pwd)
modules=$build/clients/node_modules
[ -d "$modules" ] ||
  npm install --prefix "$build/clients" --ignore-scripts --no-audit --no-fund @anthropic-ai/claude-code @openai/codex

# Without install scripts the programs stay in their platform's package.
for name in claude codex; do
  program=$(find "$modules/" -type f -name "$name" -size +1000 ! -path '*-musl/claude' | head -n 1)
  PATH=$(dirname "$program"):$PATH
done

# shellcheck disable=SC2016
exec unshare --net --map-root-user sh -c 'ip link set lo up && exec "$0" "[clients]"' "$build/tests/om-capture_tests"
