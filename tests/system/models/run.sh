#!/bin/sh
# run.sh BUILD   runs the tools with real models, fetched into BUILD/models. See README.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
build=$(cd "$1" && pwd)
if ! command -v llama-server >/dev/null; then
  echo "llama-server is not on the PATH; llama.cpp is in Homebrew and conda-forge" >&2
  exit 1
fi

OM_MODELS=$build/models PYTHON=$build/models/python/bin/python PATH=$build/bin:$build/tests/system/models:$PATH
export OM_MODELS PYTHON PATH PYTHONDONTWRITEBYTECODE=1
[ -x "$PYTHON" ] || python3 -m venv "$OM_MODELS/python"
"$PYTHON" -m pip install --quiet --disable-pip-version-check --requirement "$here/requirements.txt"

"$PYTHON" "$here/embeddings.py"
"$PYTHON" "$here/reranker.py"
sh "$here/chat.sh"
