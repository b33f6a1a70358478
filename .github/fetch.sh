#!/usr/bin/env bash
# Puts the released binary of the action's own version in the folder $BIN, if there is one for this runner. If not, it
# gives the key under which a build of these sources is cached.
set -euo pipefail

case "$RUNNER_OS-$RUNNER_ARCH" in
    Linux-X64) archive=x86_64-unknown-linux-gnu.tar.gz ;;
    Linux-ARM64) archive=aarch64-unknown-linux-gnu.tar.gz ;;
    macOS-X64) archive=x86_64-apple-darwin.tar.gz ;;
    macOS-ARM64) archive=aarch64-apple-darwin.tar.gz ;;
    Windows-X64) archive=x86_64-pc-windows-msvc.zip ;;
    *) archive=none ;;
esac
name=craftodds-$VERSION-$archive
mkdir -p "$BIN"
echo "$BIN" >> "$GITHUB_PATH"
cd "$(mktemp -d)"

if [[ $VERSION == v* ]] && gh release download "$VERSION" --repo "$REPOSITORY" --pattern "$name"; then
    if [[ $name == *.zip ]]; then 7z x "$name" > /dev/null; else tar -xzf "$name"; fi
    cp craftodds-*/craftodds* "$BIN"
else
    cd "$GITHUB_ACTION_PATH"
    sources=$(find Cargo.toml Cargo.lock src -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
    echo "key=craftodds-$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-}-$sources" >> "$GITHUB_OUTPUT"
fi
