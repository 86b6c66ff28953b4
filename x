#!/usr/bin/env bash
# The one entry script. It installs what a task needs, or says in one line what is missing.
set -euo pipefail

root=$(cd "$(dirname "$0")" && pwd)
cache=${FOLDERBOT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/folderbot}
wasm=wasm32-unknown-unknown
conda_rust=1.96.0

usage() {
  cat <<'USAGE'
./x run [ARGS]     build and start the host, and print a pairing link (ARGS go to `folderbot serve`)
./x demo           try it with a sample vault and a scripted model; needs no account
./x test           run every check
./x e2e [ARGS]     run the browser tests on a debug build (ARGS go to Playwright)
./x bench [ARGS]   measure the release build
./x package        build target/release/folderbot, and an archive in dist/
./x cargo ARGS     run cargo with the chosen toolchain
USAGE
}

has() { command -v "$1" >/dev/null 2>&1; }
missing() { echo "x: $1" >&2; exit 1; }
step() { echo "== $1" >&2; }

need_npm() {
  has npm && return
  has micromamba || missing "Node.js 20.19 or later is missing: install it from https://nodejs.org"
  [ -x "$cache/node/bin/npm" ] || micromamba create -y -q -p "$cache/node" -c conda-forge nodejs >&2
  PATH=$cache/node/bin:$PATH
}

need_rust() {
  need_npm # for the editor, which the build script bundles
  has cc || missing "a C compiler is missing: install build-essential, or run xcode-select --install"
  if has rustc && [ -d "$(rustc --print target-libdir --target $wasm 2>/dev/null)" ]; then
    :
  elif has micromamba; then
    local prefix=$cache/rust-$conda_rust
    if [ ! -x "$prefix/bin/wasm-opt" ] || [ ! -d "$prefix/lib/rustlib/$wasm" ]; then
      step "installing Rust $conda_rust with the wasm target"
      micromamba create -y -q -p "$prefix" -c conda-forge rust=$conda_rust rust-std-$wasm=$conda_rust binaryen >&2
    fi
    PATH=$prefix/bin:$PATH
  elif has rustup; then
    rustup target add $wasm
  else
    missing "Rust with the $wasm target is missing: install rustup (https://rustup.rs)"
  fi

  # Checkouts share compiled dependencies. Cargo judges our own crates by file time alone, so mark them
  # as changed whenever another checkout built last.
  export CARGO_BUILD_BUILD_DIR=${CARGO_BUILD_BUILD_DIR:-$cache/build}
  mkdir -p "$CARGO_BUILD_BUILD_DIR"
  if [ "$(cat "$CARGO_BUILD_BUILD_DIR/checkout" 2>/dev/null)" != "$root" ]; then
    (cd "$root" && find app crates frontend server -name '*.rs' -exec touch {} +)
    echo "$root" >"$CARGO_BUILD_BUILD_DIR/checkout"
  fi
}

need_node() {
  need_npm
  if ! cmp -s "$root/end2end/package-lock.json" "$root/end2end/node_modules/.installed"; then
    step "installing npm packages"
    (cd "$root/end2end" && npm ci --ignore-scripts --no-audit --no-fund >&2)
    cp "$root/end2end/package-lock.json" "$root/end2end/node_modules/.installed"
  fi
  PATH=$root/end2end/node_modules/.bin:$PATH
}

# Debian and Ubuntu only, and only where it needs no password.
apt_install() {
  local sudo=
  has apt-get || return 1
  [ "$(id -u)" = 0 ] || sudo="sudo -n"
  step "installing $*"
  $sudo apt-get update -q >&2 && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -q "$@" >&2
}

need_browser() {
  if [ -z "${FOLDERBOT_BROWSER:-}" ]; then
    if has chromium || { grep -qs '^ID=debian' /etc/os-release && apt_install chromium; }; then
      FOLDERBOT_BROWSER=$(command -v chromium)
      export FOLDERBOT_BROWSER
    else
      playwright install chromium >&2 || missing "Chromium is missing: install it, or set FOLDERBOT_BROWSER to its path"
    fi
  fi
  if [ "$(uname)" = Linux ] && [ -z "$(fc-list :lang=ko 2>/dev/null)" ]; then
    apt_install fontconfig fonts-noto-cjk || missing "a Korean font is missing: install Noto Sans CJK"
  fi
}

# For the proxy, WebKit, Checkstyle and clock tests, which skip where these are missing.
want_programs() {
  grep -qs '^ID=debian' /etc/os-release || return 0
  { has nginx || [ -x /usr/sbin/nginx ]; } && has WebKitWebDriver && has xvfb-run && has openssl && has checkstyle &&
    has faketime && has python3 && return
  apt_install --no-install-recommends nginx-light webkit2gtk-driver xvfb xauth openssl checkstyle faketime python3 ||
    missing "a program that the tests use is missing: install nginx-light, webkit2gtk-driver, xvfb, xauth, checkstyle, faketime and python3"
}

# Builds the binary in the given profile (debug or release) and names it for the scripts in end2end/.
build() {
  need_rust
  local profile=$1
  [ "$profile" = release ] || profile=dev
  (cd "$root" && cargo build --locked --profile "$profile" -p folderbot)
  export FOLDERBOT_BIN=${CARGO_TARGET_DIR:-$root/target}/$1/folderbot
}

test_all() {
  need_rust
  need_node
  need_browser
  want_programs
  cd "$root"
  step rustfmt
  cargo fmt --all --check
  step "Prettier, ESLint and tsc"
  prettier --check end2end frontend/editor frontend/worker
  eslint --config end2end/eslint.config.js --max-warnings 0 end2end frontend/editor/src frontend/worker
  tsc -p end2end
  tsc -p frontend/worker
  step "clippy, host"
  cargo clippy --locked --workspace --all-targets -- -D warnings
  # The build script, which clippy has just run, installs the editor's packages.
  step "tsc, editor"
  tsc -p frontend/editor
  step "clippy, wasm"
  cargo clippy --locked -p frontend --target $wasm -- -D warnings
  step "Rust tests"
  cargo test --locked --workspace
  step "browser tests, on the release build"
  build release
  (cd end2end && playwright test)
}

task=${1:-}
[ $# = 0 ] || shift
case $task in
  run) build release; exec "$FOLDERBOT_BIN" serve --pair "$@" ;;
  demo) need_node; build release; cd "$root/end2end"; exec node --import tsx demo/main.ts "$@" ;;
  test) test_all ;;
  e2e) need_node; need_browser; build debug; cd "$root/end2end"; exec playwright test "$@" ;;
  bench) need_node; need_browser; build release; cd "$root/end2end"; exec node --import tsx bench/main.ts "$@" ;;
  package) build release; exec "$root/packaging/archive.sh" ;;
  cargo) need_rust; cd "$root"; exec cargo "$@" ;;
  "" | help | -h | --help) usage ;;
  *) usage >&2; exit 2 ;;
esac
