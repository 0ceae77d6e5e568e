//! A motion table on one line, then a `motion/1` case, which is played on that table.

#![no_main]

use asheron_formats::Lines;
use asheron_scenario::{MotionLine, MotionStage};

fn play(mut lines: Lines) -> Option<()> {
    let tables = MotionStage::geometry(&[lines.next()?.ok()?.parse().ok()?]).ok()?;
    let mut stage = MotionStage::new(&tables, &lines.next()?.ok()?.parse().ok()?);
    for line in lines {
        let line: MotionLine<Option<()>> = line.ok()?.parse().ok()?;
        let _ = stage.play(&line.input, &mut ());
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    play(Lines::of_stream(std::io::Cursor::new(bytes.to_vec())));
});
