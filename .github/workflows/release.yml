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
  test:
    uses: ./.github/workflows/test.yml

  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - name: Check that the tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: deno task release
      - name: Check that every target was built by the standard route
        run: test "$(wc -l < dist/SHA256SUMS)" -eq 5 && test ! -e .cache/offline-jsr && test ! -e .cache/offline-runtime
      - uses: actions/upload-artifact@v7
        with:
          name: archives
          path: |
            dist/*.tar.gz
            dist/*.zip
            dist/SHA256SUMS

  start:
    needs: build
    strategy:
      matrix:
        include:
          - { platform: linux-x64, os: ubuntu-latest }
          - { platform: linux-arm64, os: ubuntu-24.04-arm }
          - { platform: macos-x64, os: macos-15-intel }
          - { platform: macos-arm64, os: macos-latest }
          - { platform: windows-x64, os: windows-latest }
    runs-on: ${{ matrix.os }}
    env:
      NAME: tenter-${{ github.ref_name }}-${{ matrix.platform }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: archives
      - name: Unpack the archive
        run: |
          name="${NAME/tenter-v/tenter-}"
          if [ -e "$name.zip" ]; then unzip -q "$name.zip"; else tar -xzf "$name.tar.gz"; fi
          mv "$name" unpacked
      - name: Start the binary, and have it try each of its hooks
        run: |
          unpacked/tenter --version | grep -F "tenter ${GITHUB_REF_NAME#v} "
          git init -q project
          cd project
          ../unpacked/tenter install
          ../unpacked/tenter doctor

  publish:
    needs: [test, start]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: archives
      - uses: actions/attest@v4
        with:
          subject-checksums: SHA256SUMS
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" ./*.tar.gz ./*.zip SHA256SUMS --verify-tag --generate-notes
