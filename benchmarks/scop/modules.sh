#!/usr/bin/env bash
# Compiles the real modules of docs/scop-speed.md to LLVM IR, one folder for each way of compiling.
# It needs clang-22 and opt-22.
set -euo pipefail

if [ $# != 2 ]; then
    echo "usage: $0 ISL_SOURCE_FOLDER OUTPUT_FOLDER" >&2
    exit 2
fi
config=$(realpath "$(dirname "$0")/../../vendor/config")
isl=$(realpath "$1")
mkdir -p "$2"/{c-O0,c-ssa-g,c-O2,c-O2-g,rust-O0,rust-O3,rust-O3-g,crates/src}
out=$(realpath "$2")

cd "$isl"
compile() {
    clang-22 -w -S -emit-llvm -std=gnu99 -I"$config" -I. -Iinclude -Iimath_wrap \
        -DUSE_IMATH_FOR_MP -DUSE_SMALL_INT_OPT "$@"
}
library=$(sed -n '/^libisl_la_SOURCES/,/[^\\]$/p' Makefile.am | grep -o '[a-z_0-9]*\.c\b')
for unit in $library isl_imath.c isl_{int,val}_sioimath.c imath_wrap/{gmp_compat,imath,imrat}.c; do
    name=$(basename "$unit" .c).ll
    compile "$unit" -o "$out/c-O0/$name"
    compile -g -Xclang -disable-O0-optnone "$unit" -o - |
        opt-22 -S -passes=mem2reg -o "$out/c-ssa-g/$name"
    compile -O2 "$unit" -o "$out/c-O2/$name"
    compile -O2 -g "$unit" -o "$out/c-O2-g/$name"
done

cd "$out/crates"
touch src/lib.rs
cat > Cargo.toml <<'END'
[package]
name = "crates"
edition = "2024"

[dependencies]
aho-corasick = "=1.1.5"
memchr = "=2.8.4"
miniz_oxide = "=0.8.9"
num-bigint = "=0.4.6"
regex-syntax = "=0.8.12"

[workspace]
END
emit() {
    rm -rf target
    RUSTFLAGS="--emit=llvm-ir -Ccodegen-units=1 ${*:2}" cargo build --release --target-dir target
    for crate in aho_corasick memchr miniz_oxide num_bigint regex_syntax; do
        mv target/release/deps/"$crate"-*.ll "$out/$1/$crate.ll"
    done
}
emit rust-O0 -Copt-level=0 -g
emit rust-O3
emit rust-O3-g -g
