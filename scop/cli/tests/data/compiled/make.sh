#!/bin/sh
# Makes the .ll files of this folder. They are from rustc 1.95 and clang 22 on x86-64 Linux.
set -eu
cd "$(dirname "$0")"
rust() { rustc -O -Clinker-plugin-lto -Cpanic=abort --remap-path-prefix="$PWD=/project" --crate-type=lib --emit=llvm-ir "$@"; }
llvm() { clang-22 -O2 -fdebug-compilation-dir=/project -S -emit-llvm "$@"; }
rust -g grid.rs -o grid.ll
rust -Cdebuginfo=line-tables-only -Csymbol-mangling-version=v0 slices.rs -o slices.ll
llvm -flto=thin -g tables.cpp -o tables.ll
llvm -flto=thin -gline-tables-only headers.cpp -o headers.ll
llvm -flto=thin -g counts.cpp -o counts.ll
llvm late.c -o late.ll
