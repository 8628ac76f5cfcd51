#!/bin/sh
# Tests om-dream's use of the protocol against a real llama.cpp server. The model is too small to test quality.
#
# PATH has our tools and llama-server, OM_MODELS is a folder for models, and PYTHON has gguf and safetensors.
set -eu

model=$OM_MODELS/SmolLM2-135M-Instruct
if [ ! -f "$model.gguf" ]; then
  mkdir -p "$model"
  for file in config.json model.safetensors tokenizer.json tokenizer_config.json; do
    curl -fsSL -o "$model/$file" "https://huggingface.co/HuggingFaceTB/SmolLM2-135M-Instruct/resolve/main/$file"
  done
  "$PYTHON" "$(dirname "$0")/smollm.py" "$model" "$model.part"
  mv "$model.part" "$model.gguf"
fi

home=$(mktemp -d)
port=$("$PYTHON" -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
env -i HOME="$home" "$(command -v llama-server)" --model "$model.gguf" --host 127.0.0.1 --port "$port" \
  --ctx-size 2048 --parallel 1 --threads 1 --api-key dummy >"$home/server.log" 2>&1 &
server=$!
trap 'kill "$server"; rm -rf "$home"' EXIT
curl -fs -o /dev/null --noproxy '*' --retry 60 --retry-delay 1 --retry-connrefused "http://127.0.0.1:$port/health"

key=wrong
context=2048
as_user() {
  env -i HOME="$home" PATH="$PATH" ONEMEMORY_MODEL_URL="http://127.0.0.1:$port/v1" ONEMEMORY_MODEL_NAME=smollm2 \
    ONEMEMORY_MODEL_CONTEXT="$context" ONEMEMORY_KEY_127_0_0_1="$key" "$@"
}
say() { jq -cn --arg words "$1" '{user: $words}' | as_user om-score --quiet; }

# expect WHAT TEST: the dreamlog's last line about the model passes jq's TEST after one more dream.
expect() {
  as_user om-dream
  line=$(cat "$home"/.onememory/dreamlog/*/*.ndjson | jq -cs 'map(select(.kind == "model")) | last')
  if printf '%s' "$line" | jq -e "$2" >/dev/null; then
    printf 'ok: %s\n    %s\n' "$1" "$line"
  else
    printf 'FAILED: %s\n    %s\n' "$1" "$line"
    exit 1
  fi
}

say "The hives came through winter, so there will be honey for my stall."
expect "a wrong key leaves the turn pending" '.outcome == "key" and .pending == 1'

key=dummy
estimate=$(as_user om-dream --dry-run --json | jq 'select(.kind == "estimate").input_tokens')
expect "the answer follows the schema, and the prompt is a little under its estimate of $estimate tokens" \
  ".outcome == \"ok\" and .pending == 0 and .output_tokens > 0 and .input_tokens <= $estimate and .input_tokens > $estimate / 2"

context=16384
say "My lucky numbers are $(seq 1000 1450 | tr '\n' ' ' | sed 's/0 /0. Then come /g' | cut -c1-2900)"
expect "a prompt beyond the server's context leaves the turn pending" '.outcome == "too_long" and .pending == 1'
