//! What `oracle ids` reads.

#![no_main]

use asheron_engine::ids::{Scheme, read_groups};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scheme = String::from_utf8_lossy(bytes).parse();
    let scheme = scheme.unwrap_or(Scheme::PART_ID_256);
    let file = asheron_fuzz::file(".txt", bytes);
    for group in read_groups(&[file.to_path_buf()]).unwrap_or_default() {
        scheme.collisions(&group);
    }
});
