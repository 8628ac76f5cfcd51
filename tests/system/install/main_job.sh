#!/bin/sh
# main_job.sh PREFIX
# Imports a sample history with om-init and recalls it over MCP, using the tools installed under PREFIX. It changes
# the home folder and the crontab of the user who runs it, so run it only in the chroots of fresh.sh.
set -eu

prefix=$1
history=$(dirname "$0")/history
[ -d "$history" ] && [ "$(id -u)" != 0 ] || exit 2

# expect TEXT COMMAND...
expect() {
  wanted=$1
  shift
  case $("$@" 2>&1) in
    *"$wanted"*) echo "ok: $*" ;;
    *) echo "FAILED: $* did not print: $wanted" && "$@"; exit 1 ;;
  esac
}
ask_mcp() {
  echo '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"search_memory","arguments":{"query":"CORS"}}}' | om-mcp
}

expect "$prefix/bin/om-grep" command -v om-grep
for tool in "$prefix"/bin/om-*; do
  name=$(basename "$tool")
  expect "$name (OneMemory)" "$name" --version
  ls "$prefix/share/man/man1/$name".1* "$prefix/share/bash-completion/completions/$name" \
    "$prefix"/share/zsh/*/"_$name" "$prefix/share/fish/vendor_completions.d/$name.fish" >/dev/null
done

rm -rf ~/.onememory
cp -R "$history/." ~
expect Learnt om-init --yes
expect "$prefix/bin/om-mcp" cat ~/.claude.json
expect "$prefix/bin/om-dream" crontab -l
expect "uses pnpm" om-grep --memories --all pnpm
expect "only in staging" ask_mcp
expect "Nothing is wrong" om-status
expect "memories stay" om-init --undo --yes
expect "only in staging" om-grep that CORS error
