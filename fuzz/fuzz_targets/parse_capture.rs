//! A port's captures of its moves.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| asheron_fuzz::diff(".jsonl", bytes));
