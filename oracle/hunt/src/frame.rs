//! What `physics` does in one frame of a playback, under a probe.

use asheron_engine::compare::{Options, Playback};
use asheron_engine::replay::Replay;
use asheron_physics::probe::{Probe, functions};
use fixedbitset::FixedBitSet;

const JITTERED_TRIALS: u64 = 24;
const FUEL: u64 = 1_000_000;

/// In lockstep up to the start of the frame.
fn before(playback: &Playback, frame: usize, options: &Options) -> Option<Replay> {
    let replay = Replay::new(&playback.case, &options.patch()).ok()?;
    let mut replay = replay.judging_by(options.rules(playback.source));
    let inputs = &playback.case.scenario.frames[..frame];
    for (input, record) in inputs.iter().zip(&playback.records) {
        replay.follow(input, &record.states()).ok()?;
    }
    Some(replay)
}

/// The functions that run, arithmetic aside.
pub(crate) fn footprint(
    playback: &Playback,
    frame: usize,
    options: &Options,
) -> Option<FixedBitSet> {
    let mut replay = before(playback, frame, options)?;
    let watched = functions().iter().filter(|it| it.layer != "math");
    replay.watch(Some(Probe::new().covering(watched)));
    replay.play(&playback.case.scenario.frames[frame]).ok()?;
    let hits = replay.probe()?.coverage().iter();
    Some(hits.map(|it| it.site.function().index).collect())
}

/// Whether errors of a float step change how it ends. A mover that is wedged in a face has ties at
/// every step, wherever it is put, and more ways to tip them than can be tried.
pub(crate) fn is_shaky(playback: &Playback, frame: usize, options: &Options) -> bool {
    let Some(mut replay) = before(playback, frame, options) else {
        return false;
    };
    let (start, rules) = (replay.snapshot(), replay.rules);
    replay.set_fuel(FUEL);
    let jitters = (0..JITTERED_TRIALS).map(|seed| Some(Probe::new().jittering(seed)));
    let mut ends = [None].into_iter().chain(jitters).map_while(|probe| {
        replay.restore(&start);
        replay.watch(probe);
        replay.play(&playback.case.scenario.frames[frame]).ok()?;
        Some(replay.states())
    });
    let plain = ends.next();
    plain.is_some_and(|plain| ends.any(|it| !rules.compare_states(&plain, &it).agrees()))
}

#[cfg(test)]
mod tests {
    use asheron_formats::{Case, Library, Source};
    use asheron_results::Patch;
    use asheron_testkit::{case, workspace};

    use super::*;

    fn played(case: Case) -> Playback {
        Playback::of_patch(&case.into(), &Patch::RETAIL, false).unwrap()
    }

    #[test]
    fn a_mover_in_a_wall_is_shaky_and_one_that_falls_is_not() {
        let path = workspace().join("oracle/hunt/tests/wedged.scenario.json");
        let wedged = Library::default().load(&Source::Disk(path)).unwrap();
        assert!(is_shaky(&played(wedged), 0, &Options::default()));
        assert!(!is_shaky(&played(case("fall-01")), 3, &Options::default()));
    }

    #[test]
    fn a_footprint_is_of_its_own_frame() {
        let playback = played(case("lip-of-4-cm"));
        let step_up = functions()
            .iter()
            .find(|it| it.name == "CTransition::step_up");
        let steps_up = |&frame: &usize| {
            footprint(&playback, frame, &Options::default()).unwrap()[step_up.unwrap().index]
        };
        let all = playback.records.len();
        assert!((1..all / 2).contains(&(0..all).filter(steps_up).count()));
    }
}
