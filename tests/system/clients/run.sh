#!/bin/sh
# run.sh BUILD [TEST...]   shows the memory at work in the real Claude Code, Codex and Gemini CLI. Linux only.
#
# They are fetched from npm into BUILD/clients. The test then runs in a network namespace that has only
# loopback, with a scratch home folder and dummy keys.
set -eu

build=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- "$(dirname "$0")"/*.test.mjs
modules=$build/clients/node_modules
for package in @anthropic-ai/claude-code @openai/codex @google/gemini-cli; do
  [ -d "$modules/$package" ] ||
    npm install --prefix "$build/clients" --ignore-scripts --no-audit --no-fund "$package"
done

# Without install scripts the native programs stay in their platform's package.
native() { find "$modules/" -type f -name "$1" -size +1000 ! -path '*-musl/claude' | head -n 1; }
OM_BIN=$build/bin OM_CLAUDE=$(native claude) OM_CODEX=$(native codex) OM_GEMINI=$modules/.bin/gemini
export OM_BIN OM_CLAUDE OM_CODEX OM_GEMINI

# shellcheck disable=SC2016
exec unshare --net --map-root-user sh -c 'ip link set lo up && exec node --test --test-concurrency=1 --test-reporter=spec "$@"' sh "$@"
