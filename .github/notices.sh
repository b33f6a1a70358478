#!/usr/bin/env bash
# Prints the licences and notices of every crate and font in a build. The arguments choose it, as they do for `cargo tree`.
set -euo pipefail
cd "$(dirname "$0")/.."
sources=$(mktemp -d)
trap 'rm -rf "$sources"' EXIT
cargo vendor --locked --quiet --respect-source-config --versioned-dirs "$sources/all" > /dev/null

echo "craftodds includes the following, each under its own terms."
cargo tree --locked --edges normal,no-proc-macro --prefix none --format '{p}|{l}' "$@" | sed 's/ (\*)$//' | LC_ALL=C sort -u |
    grep -v '^craftodds' | while IFS='|' read -r crate terms; do
        printf '\n==== %s (%s)\n' "$crate" "$terms"
        find "$sources/all/${crate/ v/-}" -maxdepth 3 -type f \
            \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' -o -iname 'copyright*' \) ! -name '*.rs' |
            LC_ALL=C sort | while read -r file; do printf '\n' && cat "$file"; done
    done
