//! Function vectors, and the functions on them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| asheron_fuzz::diff(".jsonl", bytes));
