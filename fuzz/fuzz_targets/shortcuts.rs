//! Any frame in which the shortcuts that a port ships give other bits than the literal code.

#![no_main]

use asheron_formats::Case;
use asheron_hunt::generate::{Generator, Plan};
use asheron_hunt::plan_offset;
use asheron_physics::with_shortcuts;
use asheron_scenario::Stage;

/// As text, since `==` would take −0 for 0.
fn outcomes(case: &Case) -> Vec<String> {
    let stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario);
    let mut stage = stage.expect("a generated case can be staged");
    let step = |frame| {
        let played = stage.play(frame);
        format!(
            "{played:?} {:?} {:?}",
            stage.state(),
            Vec::from_iter(stage.others())
        )
    };
    case.scenario.frames.iter().map(step).collect()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let plan = Plan::from_bytes(&bytes[plan_offset(bytes)..]);
    let case = Generator::default().case(&plan);
    let case = case.expect("every plan makes a case");
    let (literal, short) = (outcomes(&case), with_shortcuts(|| outcomes(&case)));
    for (frame, (literal, short)) in literal.iter().zip(&short).enumerate() {
        assert_eq!(literal, short, "frame {frame}");
    }
});
libfuzzer_sys::fuzz_mutator!(
    |bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
        asheron_fuzz::mutate_plan(bytes, size, max_size, seed)
    }
);
