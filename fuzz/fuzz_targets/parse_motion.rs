//! A motion table on one line, then a `motion/1` case, which is played on that table. Each tick
//! starts from the state that the line before gives, as it does for a build's.

#![no_main]

use asheron_formats::Lines;
use asheron_scenario::{MotionHeader, MotionLine, Stage, WorldFile};

fn play(mut lines: Lines) -> Option<()> {
    let world = WorldFile::of_a_motion_case(vec![lines.next()?.ok()?.parse().ok()?]);
    let header: MotionHeader = lines.next()?.ok()?.parse().ok()?;
    let geometry = Stage::geometry(&world).ok()?;
    let mut stage = Stage::new(&geometry, &world, &header.scenario(Vec::new())).ok()?;
    for line in lines {
        let line = line.ok()?;
        let _ = line.check_motion_spelling("out");
        let MotionLine { input, output, .. } = line.parse().ok()?;
        let _ = stage.play_line(&input.try_into().ok()?, &mut ());
        output.state.inspect(|it| _ = stage.set_motion_state(it));
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    play(Lines::of_stream(std::io::Cursor::new(bytes.to_vec())));
});
