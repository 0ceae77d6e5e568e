//! Scenarios, and the first frames of those that load.

#![no_main]

use asheron_formats::{Library, Source};
use asheron_scenario::Stage;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = asheron_fuzz::file(".scenario.json", bytes);
    if let Ok(case) = Library::default().load(&Source::Disk(file.to_path_buf()))
        && let Ok(mut stage) = Stage::new(&case.world.geometry, &case.world.file, &case.scenario)
    {
        let mut frames = case.scenario.frames.iter().take(20);
        let _ = frames.try_for_each(|frame| stage.play(frame));
    }
});
