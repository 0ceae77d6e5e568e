//! The cost of a frame, over the core scenarios: the frame loop alone, with no set-up or parsing.
//!
//! With the `bench-probes` feature it records calls as `oracle run` does.

use std::collections::HashMap;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use asheron_scenario::{Geometry, Scenario, Stage, WorldFile, WorldSource};
use cpu_time::ThreadTime;
use serde::de::DeserializeOwned;

const RECORDS_CALLS: bool = cfg!(feature = "bench-probes");
const ROUNDS: usize = 30;
/// Runs the loop once and prints nothing, for callgrind.
const ONCE: &str = "--once";

fn bundled<T: DeserializeOwned>(name: &str) -> T {
    let bytes = asheron_corpus::file(&Path::new("scenarios").join(name)).expect("it is bundled");
    serde_json::from_slice(bytes).expect("the corpus is well formed")
}

struct Corpus {
    scenarios: Vec<(Scenario, String)>,
    worlds: HashMap<String, (WorldFile, Geometry)>,
}

impl Corpus {
    fn load() -> Self {
        let (mut scenarios, mut worlds) = (Vec::new(), HashMap::new());
        for name in asheron_corpus::core_scenarios() {
            let scenario: Scenario = bundled(&format!("{name}.scenario.json"));
            let Some(WorldSource::Path(path)) = scenario.world.clone() else {
                panic!("{name} names no world file");
            };
            worlds.entry(path.clone()).or_insert_with(|| {
                let file = bundled(&path);
                let geometry = Stage::geometry(&file).expect("the corpus is valid");
                (file, geometry)
            });
            scenarios.push((scenario, path));
        }
        Self { scenarios, worlds }
    }

    fn stages(&self) -> Vec<(Stage, &Scenario)> {
        let stages = self.scenarios.iter().map(|(scenario, world)| {
            let (file, geometry) = &self.worlds[world];
            (
                Stage::new(geometry, file, scenario).expect("the corpus is valid"),
                scenario,
            )
        });
        stages.collect()
    }
}

#[cfg(not(feature = "bench-probes"))]
fn player() -> impl FnMut(&mut Stage, &asheron_scenario::Frame) {
    |stage, frame| stage.play(frame).expect("the corpus is within the limits")
}

#[cfg(feature = "bench-probes")]
fn player() -> impl FnMut(&mut Stage, &asheron_scenario::Frame) {
    use std::io::{BufRead, BufReader};

    use asheron_physics::probe::{Probe, functions};

    let trace = asheron_corpus::file(Path::new("scenarios/sticky-01.trace.jsonl.gz"))
        .expect("it is bundled");
    let header = BufReader::new(flate2::read::GzDecoder::new(trace))
        .lines()
        .next();
    let header = header.expect("it has a header").expect("it unpacks");
    let listed = functions().iter().filter(|function| {
        let name = function.name;
        header.contains(&format!("\"{name}\""))
            || header.contains(&format!("{name}@{:#010X}", function.address))
    });
    let mut probe = Probe::new().recording(listed);
    move |stage, frame| {
        probe
            .run(|| stage.play(frame))
            .expect("the corpus is within the limits");
        assert!(!probe.calls().is_empty());
    }
}

/// Callgrind counts from here.
#[inline(never)]
fn frame_loop(
    stages: &mut [(Stage, &Scenario)],
    play: &mut impl FnMut(&mut Stage, &asheron_scenario::Frame),
) {
    for (stage, scenario) in stages {
        for frame in &scenario.frames {
            play(black_box(stage), frame);
        }
    }
}

fn count_instructions() -> Option<u64> {
    let profile = Path::new(env!("CARGO_TARGET_TMPDIR")).join("frames.callgrind");
    let run = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*::frame_loop*"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(env::current_exe().ok()?)
        .arg(ONCE)
        .output();
    run.ok().filter(|output| output.status.success())?;
    let text = fs::read_to_string(profile).ok()?;
    let total = text
        .lines()
        .find_map(|line| line.strip_prefix("totals: "))?;
    total.trim().parse().ok().filter(|&total| total > 0)
}

fn main() {
    assert_eq!(
        asheron_physics::HAS_PROBES,
        RECORDS_CALLS,
        "another package turned probes on: run this with `-p asheron-scenario`"
    );
    let corpus = Corpus::load();
    let mut play = player();
    if env::args().any(|argument| argument == ONCE) {
        return frame_loop(&mut corpus.stages(), &mut play);
    }

    let frames: usize = corpus
        .scenarios
        .iter()
        .map(|(scenario, _)| scenario.frames.len())
        .sum();
    let rounds = (0..ROUNDS).map(|_| {
        let mut stages = corpus.stages();
        let start = ThreadTime::now();
        frame_loop(&mut stages, &mut play);
        start.elapsed()
    });
    let best = rounds.min().expect("there are rounds");
    let suffix = if RECORDS_CALLS {
        ", recording calls"
    } else {
        ""
    };
    println!(
        "{} scenarios, {frames} frames{suffix}",
        corpus.scenarios.len()
    );
    println!(
        "frames a second of processor time{suffix}: {:.0}",
        frames as f64 / best.as_secs_f64()
    );
    match count_instructions() {
        Some(total) => println!(
            "instructions per frame{suffix}: {}",
            total.div_ceil(frames as u64)
        ),
        None => println!("instructions were not counted: that needs valgrind"),
    }
}
