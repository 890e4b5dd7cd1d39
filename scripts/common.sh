# Sourced by every script: strict mode, the repository root, and the wasm toolchain.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/loopscope
wasm_target=wasm32-unknown-unknown
wasm_dir=$PWD/target/wasm

have() { command -v "$1" >/dev/null; }

die() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Runs a command with the wasm tools on PATH. They may include a second Rust, which gets a
# target folder of its own so that the two do not rebuild each other's output.
wasm() {
  PATH=$cache/tools/bin:$cache/conda/bin:$cache/rust/bin:$PATH CARGO_TARGET_DIR=$wasm_dir "$@"
}
