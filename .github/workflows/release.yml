# Builds the one-file page and the binaries for a version's tag, since most GMs have no compiler.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  binary:
    strategy:
      matrix:
        include:
          # A binary needs the glibc that it was linked with, so Linux builds in an image that has 2.31.
          - { os: ubuntu-24.04, image: "rust:1.95-bullseye", target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, image: "rust:1.95-bullseye", target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.image }}
    env:
      TARGET: ${{ matrix.target }}
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target "$TARGET" --no-self-update
      - run: cargo install --locked --path . --target "$TARGET" --root built
      - name: Make sure that it needs no Visual C++ runtime
        if: runner.os == 'Windows'
        run: if grep -qai vcruntime140.dll built/bin/craftodds.exe; then exit 1; fi
      - name: Try it, and pack it
        run: |
          built/bin/craftodds check scenarios
          folder="craftodds-$GITHUB_REF_NAME-$TARGET"
          bash .github/pack.sh built/bin/craftodds* "$TARGET" "$folder"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$folder.zip" "$folder"; else tar -czf "$folder.tar.gz" "$folder"; fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: |
            craftodds-*.zip
            craftodds-*.tar.gz

  page:
    runs-on: ubuntu-latest
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --target wasm32-unknown-unknown --no-self-update
      - run: web/build
      - uses: actions/upload-artifact@v7
        with:
          name: page
          path: target/web/craftodds.html

  publish:
    needs: [binary, page]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" craftodds* --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
