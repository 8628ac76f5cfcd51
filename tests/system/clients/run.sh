#!/bin/sh
# run.sh BUILD [TEST...]   tests the hooks, plugins and MCP entries in the real agents. Linux only.
#
# They are fetched from npm into BUILD/clients. The test then runs in a network namespace that has only
# loopback, with a scratch home folder and dummy keys.
set -eu

build=$(cd "$1" && pwd)
shift
[ $# -gt 0 ] || set -- "$(dirname "$0")"/*.test.mjs

if [ "$(node -p 'parseInt(process.versions.node)')" -lt 22 ]; then
  [ -d "$build/node" ] || micromamba create --yes --quiet --prefix "$build/node" --channel conda-forge nodejs=22 || {
    echo "pi and Qwen Code need Node 22 or later: install that, or micromamba to have it fetched" >&2
    exit 2
  }
  PATH=$build/node/bin:$PATH
fi

modules=$build/clients/node_modules
platform=linux-$(node -p process.arch)
for package in @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot @qwen-code/qwen-code \
  @earendil-works/pi-coding-agent cline "@kilocode/cli-$platform" opencode-ai; do
  [ -d "$modules/$package" ] ||
    npm install --prefix "$build/clients" --ignore-scripts --no-audit --no-fund "$package"
done

# Without install scripts the native programs stay in their platform's package.
native() { find "$modules/" -type f -name "$1" -size +1000 ! -path '*-musl/claude' | head -n 1; }
OM_BIN=$build/bin OM_CLAUDE=$(native claude) OM_CODEX=$(native codex) OM_GEMINI=$modules/.bin/gemini
OM_COPILOT=$modules/@github/copilot-$platform/copilot OM_QWEN=$modules/.bin/qwen OM_PI=$modules/.bin/pi
OM_CLINE=$modules/@cline/cli-$platform/bin/cline OM_KILO=$modules/@kilocode/cli-$platform/bin/kilo
OM_OPENCODE=$modules/opencode-$platform/bin/opencode
export OM_BIN OM_CLAUDE OM_CODEX OM_GEMINI OM_COPILOT OM_QWEN OM_PI OM_CLINE OM_KILO OM_OPENCODE

# Cline leaves a daemon running, which ends with the PID namespace.
# shellcheck disable=SC2016
exec unshare --net --pid --fork --kill-child --mount-proc --map-root-user \
  sh -c 'ip link set lo up && node --test --test-concurrency=1 --test-reporter=spec "$@"' sh "$@"
