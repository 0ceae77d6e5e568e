# Shorthands. Each is a cargo command or a script, so none needs make.
.PHONY: check test test-slow ci report bench bench-oracle blame-score coverage install fuzz-overnight

check:
	cargo run --release -- diff --exact

test:
	cargo test

test-slow:
	.ci/nightly

ci:
	.ci/run

report:
	cargo build -p asheron-oracle --bin oracle
	reports/make.sh $${CARGO_TARGET_DIR:-target}/debug/oracle reports

# One package at a time, since the oracle turns probes on in `physics`. Counting instructions needs valgrind.
bench:
	cargo bench --profile shipping -p asheron-scenario --bench frames
	cargo bench --profile shipping -p asheron-scenario --bench frames --features bench-probes
	cargo bench -p asheron-physics --bench scaling

bench-oracle:
	cargo bench -p asheron-oracle --bench '*'

# Blame on builds with many real source edits at once. ARGS=--help lists the options.
blame-score:
	cargo run --release -p asheron-oracle --example score_blame -- $(ARGS)

# Needs cargo-llvm-cov, and LLVM tools of rustc's version: rustup's llvm-tools, or LLVM_COV and LLVM_PROFDATA.
# It measures the build that a port ships, without probes and quirks.
coverage:
	cargo llvm-cov -p asheron-physics -p asheron-scenario --ignore-filename-regex 'physics.macros|oracle|corpus' \
		--summary-only --fail-under-lines 95

install:
	cargo install --locked --path oracle

# make fuzz-overnight HOURS=8 LIVE='myport serve'. The script reads such variables from its environment.
fuzz-overnight:
	@fuzz/overnight.sh
