#!/bin/sh
# A night of fuzzing. `make fuzz-overnight` runs it, and docs/reference/hunt.md lists its variables.
set -eu
cd "$(dirname "$0")/.."

out=${OUT:-fuzz/night}
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
seed=${SEED:-0}
seconds=$(awk -v hours="${HOURS:-8}" 'BEGIN { if (hours ~ /^[0-9]*\.?[0-9]+$/) printf "%d", hours * 3600 }')
if [ "${seconds:-0}" -lt 1 ]; then
    echo "error: HOURS is a number above 0, such as 8 or 0.5" >&2
    exit 2
fi
movers="fsf_wedge sliding_normal_wedge part_id_collision differential"
parsers=$(cd fuzz/fuzz_targets && for file in parse_*.rs; do echo "${file%.rs}"; done)
most_artifacts=20

export ORACLE_LIVE="${LIVE:-}" ORACLE_QUIRKS="${QUIRKS:-}" ORACLE_ALLOW="${ALLOW:-}" ORACLE_KEEP="$out/hits"

install_and_build() {
    cargo fuzz --version >/dev/null 2>&1 || cargo install --locked cargo-fuzz
    cargo build --release --locked --target-dir target --bin oracle
    cp Cargo.lock fuzz/
    cargo fuzz build -s none -O --target-dir fuzz/target
    binaries="fuzz/target/$(rustc -vV | sed -n 's/^host: //p')/release"
}

# Neither findings nor skips end the night.
hunt() {
    [ -z "${LIVE:-}" ] || set -- --live "$LIVE" "$@"
    [ -z "${QUIRKS:-}" ] || set -- --quirk "$QUIRKS" "$@"
    [ -z "${ALLOW:-}" ] || set -- --allow "$ALLOW" "$@"
    [ -z "${BASELINE:-}" ] || set -- --baseline "$BASELINE" "$@"
    [ -z "${ALLOW_SKIPS:-}" ] || set -- --allow-skips "$@"
    found=0
    target/release/oracle hunt all --seed "$seed" --jobs "$jobs" -o "$out/findings" "$@" >"$out/hunt.txt" || found=$?
    [ "$found" -le 1 ] || grep -q '^? incomplete' "$out/hunt.txt" || exit "$found"
}

# Findings in the build go to ORACLE_KEEP, so an artifact is a crash or hang of the oracle itself,
# or a wrong shortcut in its library.
fuzz() {
    target=$1 time=$(($2 > 0 ? $2 : 1))
    shift 2
    echo "$target, for $time s" >&2
    mkdir -p "$out/artifacts/$target"
    "$binaries/$target" "$out/corpus/$target" "$@" -fork="$jobs" -max_total_time="$time" -timeout=60 \
        -rss_limit_mb=2048 -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1 \
        -artifact_prefix="$out/artifacts/$target/" 2>&1 | tail -n 200 >"$out/logs/$target.log"
    runs=$(sed -n 's/^#\([0-9]*\):.*/\1/p' "$out/logs/$target.log" | tail -n 1)
    echo "$target ${runs:-0}" >>"$out/logs/runs"
    find "$out/artifacts/$target" -type f \( -name 'slow-unit-*' -exec rm {} \; -o -print \) |
        tail -n +$((most_artifacts + 1)) | while read -r extra; do rm "$extra"; done
}

summarise() {
    set -- "$out/hits"
    for target in $movers; do set -- "$@" "$out/corpus/$target"; done
    hunt --cases 0 --replay "$@"
    crashes=$(find "$out/artifacts" -type f)
    idle=$(awk '{ runs[$1] += $2 } END { for (target in runs) if (!runs[target]) print target }' "$out/logs/runs")
    {
        cat "$out/hunt.txt"
        printf '\nlibFuzzer, in this run:\n'
        awk '{ runs[$1] += $2 } END { for (target in runs) printf "  %-22s %.0f inputs\n", target, runs[target] }' \
            "$out/logs/runs" | sort
        printf '\nCrashes and hangs of the oracle itself:\n%s\n' "${crashes:-none}"
        [ -z "$idle" ] || printf '\nThese ran nothing; see %s:\n%s\n' "$out/logs" "$idle"
    } >"$out/summary.txt"
}

install_and_build
mkdir -p "$out/hits" "$out/logs" "$out/artifacts"
: >"$out/logs/runs"
fuzz/seed.sh "$out/corpus"
if [ -n "${MERGE:-}" ]; then
    for other in $MERGE; do
        cp -R "$other/corpus" "$other/artifacts" "$out"
        hunt --cases 0 --replay "$other/findings"
    done
fi

# Laps of an hour at most, so that a night that is cut short has still run every target.
laps=$(((seconds + 3599) / 3600))
lap=$((seconds / laps))
interrupted=
trap 'interrupted=1' INT
while [ "$laps" -gt 0 ] && [ -z "$interrupted" ]; do
    laps=$((laps - 1))
    echo "oracle hunt, for $((lap * 2 / 5)) s" >&2
    hunt --time "$((lap * 2 / 5 + 1))"
    for target in $movers shortcuts; do
        [ -n "$interrupted" ] || fuzz "$target" $((lap * 2 / 25)) "$out/findings/plans" || :
    done
    for target in $parsers; do
        [ -n "$interrupted" ] || fuzz "$target" $((lap / 5 / $(echo "$parsers" | wc -l))) || :
    done
    summarise
done
cat "$out/summary.txt"
[ -z "$idle" ] && [ "$found" -le 1 ] || exit 2
[ "$found" -eq 0 ] && [ -z "$crashes" ]
