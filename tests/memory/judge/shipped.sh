#!/bin/sh
# shipped.sh BIN
# Sets up the real local judge as a user would, in a scratch home folder, and tests it on sentences that it was not
# trained on and that the rules miss. Fetches the base model from the hub.
set -eu

bin=$(cd "$1" && pwd)
home=$(mktemp -d "${TMPDIR:-/tmp}/onememory-judge.XXXXXX")
trap 'rm -rf "$home"' EXIT

om() {
  tool=$1
  shift
  env -i HOME="$home" ${HF_ENDPOINT:+HF_ENDPOINT="$HF_ENDPOINT"} "$bin/om-$tool" "$@"
}
fail() {
  echo "FAILED: $1. The memories are:" >&2
  om grep --memories --limit 0 >&2 || true
  exit 1
}
chat() { printf '{"source":"chatgpt","user":"%s"}\n' "$@"; }
work() { printf '{"source":"codex","project":"/src/shop","user":"%s"}\n' "$@"; }
remembers() { om grep --memories -e "$1" >/dev/null; }

{
  chat 'I fly gliders at weekends and want to understand thermals better' \
    'Our bakery sells sourdough at three farmers markets. Suggest a loyalty scheme.' \
    'I need a limerick about a walrus' 'I am not sure that my answer to exercise four is right'
  work "we don't do barrel files in this codebase, every import names its module" \
    'the spinner is still not centred' 'I get a timeout when I click the export button'
} | om score --quiet
om dream
lasting='gliders sourdough barrel'
for word in $lasting; do
  if remembers "$word"; then fail "the rules alone keep \"$word\", so it tests no judge"; fi
done

om init --judge local >/dev/null
for word in $lasting; do
  remembers "$word" || fail "nothing about \"$word\" was kept"
done
if remembers 'walrus|exercise|spinner|timeout'; then fail 'a passing remark was kept'; fi
echo 'The shipped judge keeps what lasts, and nothing else.'
