//! The requests that `oracle serve` reads.

#![no_main]

use std::io::{Cursor, sink};

use asheron_engine::{PhysicsBuild, serve};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let requests = Cursor::new(bytes.to_vec());
    serve(
        &mut PhysicsBuild::new(Default::default(), false),
        requests,
        sink(),
    )
    .expect("a sink takes anything");
});
