#!/usr/bin/env bash
# Fills a folder for a release's archive: pack.sh BINARY TARGET FOLDER. It fails if a page links to a file that isn't there.
set -euo pipefail
binary=$1 target=$2 folder=$3
project=$(dirname "$0")/..

mkdir -p "$folder/reports" "$folder/.github/workflows"
cp "$binary" "$folder"
cp -R "$project"/{README.md,CHANGELOG.md,LICENSE-*,action.yml,benches,docs,scenarios} "$folder"
cp -R "$project/reports/sample" "$folder/reports"
cp "$project/.github/workflows/balance.yml" "$folder/.github/workflows"
bash "$project/.github/notices.sh" --target "$target" > "$folder/NOTICES.txt"

find "$folder" -name '*.md' | while read -r page; do
    { grep -oE '\]\([^)#:]+[)#]' "$page" || true; } | sed 's/^..//; s/.$//' | while read -r link; do
        [ -e "$(dirname "$page")/$link" ] || { echo "$page links to $link, which is not packed" >&2; exit 1; }
    done
done
