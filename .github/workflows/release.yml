name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: windows-latest, target: x86_64-pc-windows-msvc, binary: oracle.exe }
          - { os: macos-latest, target: aarch64-apple-darwin, binary: oracle }
          # The oldest image, so that the binary asks for an old C library.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu, binary: oracle }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target "$TARGET"
      - run: cargo +stable build --locked --profile shipping -p asheron-oracle --bin oracle --target "$TARGET"
      - name: Hold this very binary to the corpus
        run: |
          "target/$TARGET/shipping/$BINARY" diff --exact
      - name: Install it as users do
        if: runner.os == 'Linux'
        run: .ci/install
      - name: Pack it
        run: |
          folder="oracle-$TARGET"
          mkdir "$folder"
          cp -R "target/$TARGET/shipping/$BINARY" README.md CHANGELOG.md LICENSE docs "$folder"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$folder.zip" "$folder"; else tar czf "$folder.tar.gz" "$folder"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: oracle-${{ matrix.target }}
          path: oracle-${{ matrix.target }}.*
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum oracle-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes oracle-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
