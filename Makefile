# Shorthands. Each is a cargo command, so none needs make.
.PHONY: check test ci bench install

check:
	cargo run --release -- diff --exact

test:
	cargo test

ci:
	.ci/run

bench:
	cargo bench --workspace --bench '*'

install:
	cargo install --locked --path oracle
