#!/bin/sh
# Usage: fuzz/coverage.sh [NIGHT]
# The lines of the collision code that the plans kept by a night reach, with no probe and no quirk on.
# Needs the llvm-cov and llvm-profdata of rustc's own LLVM, on PATH or in LLVM_COV and LLVM_PROFDATA.
set -eu
cd "$(dirname "$0")/.."
night=${1:-fuzz/night}
work=fuzz/coverage
binary=$work/target/debug/differential

cp Cargo.lock fuzz/
RUSTFLAGS="-C instrument-coverage" LLVM_PROFILE_FILE="$PWD/$work/build/%m.profraw" \
    cargo build --manifest-path fuzz/Cargo.toml --target-dir "$work/target" --bin differential
rm -rf "$work/runs"
find "$night/findings/plans" "$night"/corpus/*_wedge "$night/corpus/part_id_collision" "$night/corpus/differential" \
    -type f -exec env LLVM_PROFILE_FILE="$work/runs/%p.profraw" "$binary" {} + 2>"$work/log"
"${LLVM_PROFDATA:-llvm-profdata}" merge -o "$work/runs/all" "$work"/runs/*.profraw

# By line, since each function also has a probed twin, which llvm-cov's own totals count as not run.
"${LLVM_COV:-llvm-cov}" export --format=lcov --instr-profile "$work/runs/all" "$binary" \
    physics/src/shapes physics/src/cells physics/src/transition physics/src/object/collide.rs |
    tee "$work/lcov.info" | awk -F '[:,]' '
        $1 == "SF" { part = $2; sub(/.*physics\/src\//, "", part); sub(/\/.*/, "", part) }
        $1 == "DA" { lines[part]++; lines["all"]++; if ($3 > 0) { hit[part]++; hit["all"]++ } }
        END { for (part in lines) printf "%-10s %5.1f%% of %d lines\n", part, 100 * hit[part] / lines[part], lines[part] }' |
    sort
