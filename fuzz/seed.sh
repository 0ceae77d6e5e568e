#!/bin/sh
# Usage: fuzz/seed.sh [DIR]
# Fills DIR/TARGET (by default fuzz/corpus/TARGET) with inputs made from corpus/ and fuzz/seeds/.
set -eu
cd "$(dirname "$0")/.."
to=${1:-fuzz/corpus}
data=corpus/data

mkdir -p "$to"
cp -R fuzz/seeds/. "$to"
for target in scenario world trace vectors protocol dat ids; do
    mkdir -p "$to/parse_$target"
done
movers="fsf_wedge sliding_normal_wedge part_id_collision differential"
for target in $movers; do
    mkdir -p "$to/$target"
done

# Any bytes are a plan.
mkdir -p "$to/shortcuts"
for trace in "$data"/scenarios/*-01.trace.jsonl.gz; do
    tail -c 512 "$trace" >"$to/shortcuts/$(basename "$trace" .trace.jsonl.gz)"
done

for scenario in "$data"/findings/*.scenario.json; do
    name=$(basename "$scenario" .scenario.json)
    for target in $movers parse_scenario parse_ids; do
        cp "$scenario" "$to/$target/$name"
    done
    {
        echo '{"hello": {"protocol": "oracle/1"}}'
        printf '{"load": %s}\n' "$(tr -d '\n' <"$scenario")"
        echo '{"set_state": {"m_velocityVector": [0, 4, 4]}}'
        echo '{"step": {"dt": 0.1, "root_velocity": [0, 4, 0]}}'
    } >"$to/parse_protocol/$name"
done
for scenario in "$data"/objects/*.scenario.json "$data"/keys/keys-monster-*.scenario.json; do
    name=$(basename "$scenario" .scenario.json)
    world=$(cat "$(dirname "$scenario")"/worlds/*.world.json)
    {
        printf '{"world":%s,' "$world"
        sed 's/^{//; s/"world":"[^"]*",//' "$scenario"
    } >"$to/parse_scenario/$name"
done
find "$data" -name '*.world.json' -size -32k -exec cp {} "$to/parse_world" \;
for trace in "$data"/scenarios/*-01.trace.jsonl.gz; do
    gzip -dc "$trace" | head -n 6 >"$to/parse_trace/$(basename "$trace" .gz)"
done
for vectors in "$data"/vectors/*.jsonl.gz; do
    gzip -dc "$vectors" | head -n 2 >"$to/parse_vectors/$(basename "$vectors" .gz)"
done
for pair in dat scenery; do
    {
        gzip -dc "corpus/$pair/client_portal.dat.gz"
        printf %s --cell--
        gzip -dc "corpus/$pair/client_cell_1.dat.gz"
    } >"$to/parse_dat/$pair"
done
