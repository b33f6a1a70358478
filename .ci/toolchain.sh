# shellcheck shell=bash
# Puts a Rust that can build for a target on the path: the usual one if it can, or else conda-forge's, kept in $target.
use_toolchain_for() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] && return
    local home=${target:?}/toolchain version=1.96.0
    if [ ! -d "$home/lib/rustlib/$1" ]; then
        command -v micromamba > /dev/null || { echo "Run: rustup target add $1" >&2; return 1; }
        micromamba "$([ -d "$home" ] && echo install || echo create)" -y -q -p "$home" -c conda-forge \
            "rust=$version" "rust-std-$1=$version"
    fi
    PATH=$home/bin:$PATH
}
