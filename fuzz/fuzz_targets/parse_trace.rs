//! Traces of the bundled scenarios.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| asheron_fuzz::diff(".trace.jsonl", bytes));
