//! The logs of debuggers and consoles.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| asheron_fuzz::diff(".log", bytes));
