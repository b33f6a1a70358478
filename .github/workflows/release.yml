# Builds binaries for a version's tag, since most GMs have no compiler.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" --no-self-update
      - run: cargo +1.95 install --locked --path . --target "$TARGET" --root built
      - name: Try it, and pack it
        run: |
          built/bin/craftodds check scenarios
          folder="craftodds-$GITHUB_REF_NAME-$TARGET"
          mkdir "$folder"
          cp -R built/bin/* README.md LICENSE-* docs scenarios "$folder"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$folder.zip" "$folder"; else tar -czf "$folder.tar.gz" "$folder"; fi
      - uses: actions/upload-artifact@v5
        with:
          name: ${{ matrix.target }}
          path: |
            craftodds-*.zip
            craftodds-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" craftodds-* --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
