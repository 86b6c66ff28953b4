#!/usr/bin/env bash
# Prints the licences of all that is in FOLDERBOT_BIN: the host's crates, the client's, the editor's packages and the grammars.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

# A heading, and the licence files under a folder. Bundled C libraries keep theirs further down.
notice() {
  printf '\n\n======== %s\n' "$1"
  find "$2" -maxdepth 3 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'copyright*' -o -iname 'notice*' \) \
    ! -name '*.rs' ! -name '*.map' -print0 | sort -z | while IFS= read -r -d '' file; do
    printf '\n---- %s\n' "${file#"$2"/}"
    cat "$file"
  done
}

crates() {
  cargo tree --locked --edges normal,no-proc-macro --prefix none --format '{p} {l} {r}' "$@" | sed 's/ (\*)$//'
}

echo "Folder Bot includes the work of others, under these licences. Where a package ships no text, its heading names"
echo "the licence and its source; the MIT and Apache texts lie beside this file."
{ crates -p folderbot; crates -p frontend --target wasm32-unknown-unknown; } | sort -u | while read -r crate version about; do
  for folder in "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate-${version#v}"/; do
    notice "$crate $version: $about" "${folder%/}"
    break
  done
done
npm ls --prefix frontend/editor --omit dev --omit optional --all --parseable | tail -n +2 | grep -Ev 'esbuild|@napi-rs' | while IFS= read -r folder; do
  notice "${folder##*/node_modules/}" "$folder"
done
printf '\n\n======== Grammars\n\n'
"$FOLDERBOT_BIN" syntax-licences
