//! The bundled `motion/1` cases, through the code that a port ships. Only probes can see calls, so
//! `asheron-engine` checks those.

use std::io::{BufRead, BufReader};

use asheron_physics::with_shortcuts;
use asheron_scenario::{MotionHeader, MotionLine, MotionTable, Stage, WorldFile};
use flate2::read::GzDecoder;

fn tables() -> Vec<MotionTable> {
    let read = |(_, bytes)| serde_json::from_slice(bytes).unwrap();
    asheron_corpus::motion_files("tables").map(read).collect()
}

#[test]
fn every_motion_case_is_reproduced_to_the_bit() {
    let world = WorldFile::of_a_motion_case(tables());
    let geometry = Stage::geometry(&world).unwrap();
    let (mut cases, mut ticks) = (0, 0);
    for (_, bytes) in asheron_corpus::motion_files("cases") {
        let mut lines = BufReader::new(GzDecoder::new(bytes)).lines();
        let header: MotionHeader = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        let mut stage =
            Stage::new(&geometry, &world, &header.clone().scenario(Vec::new())).unwrap();
        for text in lines {
            let line: MotionLine = serde_json::from_str(&text.unwrap()).unwrap();
            let (input, expected) = (line.input.try_into().unwrap(), line.output.without_calls());
            let actual = with_shortcuts(|| stage.play_line(&input, &mut ())).unwrap();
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
