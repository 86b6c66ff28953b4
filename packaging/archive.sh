#!/usr/bin/env bash
# Packs FOLDERBOT_BIN with its completions, manual and licences, and prints the archive's path. `./x package` runs it.
set -euo pipefail
cd "$(dirname "$0")/.."

target=$(rustc --print host-tuple)
name=$("$FOLDERBOT_BIN" --version | tr ' ' -)-$target
stage=$(mktemp -d)
trap 'rm -r "$stage"' EXIT
top=$stage/$name

mkdir -p dist "$top/completions"
cp -R "$FOLDERBOT_BIN" README.md CHANGELOG.md LICENSE-APACHE LICENSE-MIT docs "$top"
for pair in bash:folderbot.bash zsh:_folderbot fish:folderbot.fish; do
  LC_ALL=C "$FOLDERBOT_BIN" completions "${pair%:*}" >"$top/completions/${pair#*:}"
done
packaging/notices.sh >"$top/THIRD-PARTY-NOTICES.txt"

COPYFILE_DISABLE=1 tar -czf "dist/$name.tar.gz" -C "$stage" "$name"
echo "$PWD/dist/$name.tar.gz"
