//! Saved results and baselines, and the reports that are made of them.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = asheron_report::render_all(&asheron_fuzz::file(".json", bytes));
});
