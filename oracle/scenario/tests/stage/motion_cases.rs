//! The bundled `motion/1` cases, through the code that a port ships. Only probes can see calls, so
//! `asheron-engine` checks those.

use std::io::{BufRead, BufReader};

use asheron_physics::with_shortcuts;
use asheron_scenario::{MotionHeader, MotionLine, MotionStage, MotionTable};
use flate2::read::GzDecoder;

fn tables() -> Vec<MotionTable> {
    let read = |(_, bytes)| serde_json::from_slice(bytes).unwrap();
    asheron_corpus::motion_files("tables").map(read).collect()
}

#[test]
fn every_motion_case_is_reproduced_to_the_bit() {
    let geometry = MotionStage::geometry(&tables()).unwrap();
    let (mut cases, mut ticks) = (0, 0);
    for (_, bytes) in asheron_corpus::motion_files("cases") {
        let mut lines = BufReader::new(GzDecoder::new(bytes)).lines();
        let header: MotionHeader = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        let mut stage = MotionStage::new(&geometry, &header);
        for text in lines {
            let line: MotionLine = serde_json::from_str(&text.unwrap()).unwrap();
            let mut expected = line.output;
            expected.calls = None;
            (expected.commands.iter_mut()).for_each(|command| command.calls = None);
            let actual = with_shortcuts(|| stage.play(&line.input, &mut ())).unwrap();
            // As text, since `==` would take −0 for 0.
            let [actual, expected] = [actual, expected].map(|it| serde_json::to_string(&it));
            let (name, tick) = (&header.name, line.tick);
            assert_eq!(actual.unwrap(), expected.unwrap(), "{name}, tick {tick}");
            ticks += 1;
        }
        cases += 1;
    }
    assert_eq!((cases, ticks), (168, 30_101));
}
