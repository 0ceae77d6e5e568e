//! The cost of a frame, driven by root motion and by keys: the frame loop alone, with no set-up or
//! parsing.
//!
//! With the `bench-probes` feature it records calls as `oracle run` does.

use std::collections::HashMap;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use asheron_scenario::{Frame, Geometry, MotionCommand, Scenario, Stage, WorldFile, WorldSource};
use cpu_time::ThreadTime;
use serde::de::DeserializeOwned;

const RECORDS_CALLS: bool = cfg!(feature = "bench-probes");
const ROUNDS: usize = 30;
/// Runs the loop of the set that it names once and prints nothing, for callgrind.
const ONCE: &str = "--once=";
/// Laps of a scenario that grow the lists which a later one reuses.
const GROWING_LAPS: usize = 2;

fn bundled<T: DeserializeOwned>(path: &Path) -> T {
    let bytes = asheron_corpus::file(path).expect("it is bundled");
    serde_json::from_slice(bytes).expect("the corpus is well formed")
}

fn core_scenarios() -> Vec<PathBuf> {
    let path = |name| format!("scenarios/{name}.scenario.json").into();
    asheron_corpus::core_scenarios().map(path).collect()
}

fn keyed_scenarios() -> Vec<PathBuf> {
    let paths = asheron_corpus::files().into_iter().map(|(path, _)| path);
    paths
        .filter(|it| it.starts_with("keys") && it.to_string_lossy().ends_with(".scenario.json"))
        .map(Path::to_owned)
        .collect()
}

struct Corpus {
    scenarios: Vec<(Scenario, PathBuf)>,
    worlds: HashMap<PathBuf, (WorldFile, Geometry)>,
}

impl Corpus {
    fn load(paths: &[PathBuf]) -> Self {
        let (mut scenarios, mut worlds) = (Vec::new(), HashMap::new());
        for path in paths {
            let scenario: Scenario = bundled(path);
            let Some(WorldSource::Path(world)) = &scenario.world else {
                panic!("{} names no world file", path.display());
            };
            let world = path.with_file_name(world);
            worlds.entry(world.clone()).or_insert_with(|| {
                let file = bundled(&world);
                let geometry = Stage::geometry(&file).expect("the corpus is valid");
                (file, geometry)
            });
            scenarios.push((scenario, world));
        }
        Self { scenarios, worlds }
    }

    fn frames(&self) -> usize {
        self.scenarios.iter().map(|it| it.0.frames.len()).sum()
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
fn player() -> impl FnMut(&mut Stage, &Frame) {
    |stage, frame| stage.play(frame).expect("the corpus is within the limits")
}

#[cfg(feature = "bench-probes")]
fn player() -> impl FnMut(&mut Stage, &Frame) {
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
fn frame_loop(stages: &mut [(Stage, &Scenario)], play: &mut impl FnMut(&mut Stage, &Frame)) {
    for (stage, scenario) in stages {
        for frame in &scenario.frames {
            play(black_box(stage), frame);
        }
    }
}

fn count_instructions(set: &str) -> Option<u64> {
    let profile = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{set}.callgrind"));
    let run = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*::frame_loop*"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(env::current_exe().ok()?)
        .arg(format!("{ONCE}{set}"))
        .output();
    run.ok().filter(|output| output.status.success())?;
    let text = fs::read_to_string(profile).ok()?;
    let total = text
        .lines()
        .find_map(|line| line.strip_prefix("totals: "))?;
    total.trim().parse().ok().filter(|&total| total > 0)
}

fn frames_a_second(corpus: &Corpus, play: &mut impl FnMut(&mut Stage, &Frame)) -> f64 {
    let rounds = (0..ROUNDS).map(|_| {
        let mut stages = corpus.stages();
        let start = ThreadTime::now();
        frame_loop(&mut stages, play);
        start.elapsed()
    });
    corpus.frames() as f64 / rounds.min().expect("there are rounds").as_secs_f64()
}

/// Whether a command hands the mover something new to hold, which the stage has to make.
fn brings_data(frame: &Frame) -> bool {
    frame.commands.iter().any(|command| match &command.op {
        MotionCommand::SetWeenie { .. } | MotionCommand::Qualities { .. } => true,
        MotionCommand::UnpackMovement { state, .. } => !state.actions.is_empty(),
        _ => false,
    })
}

/// Those of the chosen frames in one lap of every scenario, once its lists have grown to size.
fn count_allocations(
    corpus: &Corpus,
    play: &mut impl FnMut(&mut Stage, &Frame),
    is_chosen: fn(&Frame) -> bool,
) -> String {
    let (mut allocations, mut frames) = (0, 0);
    for (mut stage, scenario) in corpus.stages() {
        // Restoring a snapshot would replace the lists.
        let mut start = stage.state();
        for lap in 0..=GROWING_LAPS {
            start.update_time = Some(stage.world().time());
            stage.set_state(&start);
            // Commands that one lap leaves waiting would pile up over the next.
            stage.mover().controls().handle_enter_world();
            for frame in &scenario.frames {
                let counted = allocation_counter::measure(|| play(&mut stage, frame));
                if lap == GROWING_LAPS && is_chosen(frame) {
                    allocations += counted.count_total;
                    frames += 1;
                }
            }
        }
    }
    format!("{allocations} in {frames}")
}

fn print_row(label: &str, [left, right]: [String; 2]) {
    println!("{label:<40}{left:>14}{right:>14}");
}

fn main() {
    assert_eq!(
        asheron_physics::HAS_PROBES,
        RECORDS_CALLS,
        "another package turned probes on: run this with `-p asheron-scenario`"
    );
    let sets = [
        ("root-motion", core_scenarios()),
        ("keys", keyed_scenarios()),
    ];
    let mut play = player();
    for (name, paths) in &sets {
        if env::args().any(|argument| argument.strip_prefix(ONCE) == Some(name)) {
            return frame_loop(&mut Corpus::load(paths).stages(), &mut play);
        }
    }

    let sets = sets.map(|(name, paths)| (name, Corpus::load(&paths)));
    let sets = sets.each_ref();
    let title = if RECORDS_CALLS { "recording calls" } else { "" };
    print_row(title, sets.map(|(name, _)| name.to_string()));
    print_row(
        "scenarios",
        sets.map(|(_, set)| set.scenarios.len().to_string()),
    );
    print_row("frames", sets.map(|(_, set)| set.frames().to_string()));
    print_row(
        "frames a second of processor time",
        sets.map(|(_, set)| format!("{:.0}", frames_a_second(set, &mut play))),
    );
    print_row(
        "instructions per frame",
        sets.map(|(name, set)| match count_instructions(name) {
            Some(total) => total.div_ceil(set.frames() as u64).to_string(),
            None => "no valgrind".to_owned(),
        }),
    );
    print_row(
        "allocations in frames, once grown",
        sets.map(|(_, set)| count_allocations(set, &mut play, |it| !brings_data(it))),
    );
    print_row(
        "in those that bring a weenie or actions",
        sets.map(|(_, set)| count_allocations(set, &mut play, brings_data)),
    );
}
