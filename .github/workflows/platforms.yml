# Builds the core with MSVC and Apple Clang, and checks the golden hashes on worlds saved on Linux.
name: Platforms

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  save:
    name: Save the worlds on Linux
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
      - run: ./dev portability x86-gcc-O3
      - uses: actions/upload-artifact@v4
        with:
          name: portability
          path: |
            build-portability/worlds
            build-portability/amalgamation
          if-no-files-found: error
          retention-days: 3

  check:
    name: ${{ matrix.name }}
    needs: save
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: MSVC x64, runner: windows-2022, simd: scalar sse2 avx2, options: -A x64 }
          - { name: MSVC x64 DLL, runner: windows-2022, simd: avx2, options: -A x64 -DBUILD_SHARED_LIBS=ON }
          - { name: MSVC x64 amalgamation, runner: windows-2022, simd: avx2, options: -A x64 -DAMALGAMATION=saved/amalgamation }
          - { name: clang-cl x64, runner: windows-2022, simd: scalar sse2 avx2, options: -A x64 -T ClangCL }
          - { name: MSVC ARM64, runner: windows-11-arm, simd: scalar neon, options: -A ARM64 }
          - { name: macOS arm64, runner: macos-15, simd: scalar neon, options: "" }
          - { name: macOS arm64 dylib, runner: macos-15, simd: neon, options: -DBUILD_SHARED_LIBS=ON }
          - { name: macOS arm64 amalgamation, runner: macos-15, simd: neon, options: -DAMALGAMATION=saved/amalgamation }
          - { name: macOS x86-64, runner: macos-15-intel, simd: scalar sse2 avx2, options: "" }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: portability
          path: saved
      - name: Build the core and the samples' rules
        run: |
          cmake -S tests/portability -B build -DCMAKE_BUILD_TYPE=Release ${{ matrix.options }}
          cmake --build build --config Release --parallel 3
      - name: Check the golden hashes
        env:
          SIMD: ${{ matrix.simd }}
        run: |
          for simd in $SIMD; do
            printf '%s ' "$simd"
            build/check_worlds tests/portability/golden.txt saved/worlds "$simd" 3
          done
      - name: Keep the saves that differ
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: different ${{ matrix.name }}
          path: saved/worlds/*.different
          if-no-files-found: ignore
