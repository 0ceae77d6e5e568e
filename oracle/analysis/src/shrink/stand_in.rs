//! A bug that makes `physics` go a trace's way, and so can be asked in place of its build.

use std::fmt;
use std::sync::Arc;

use asheron_engine::compare::{Options, Playback};
use asheron_formats::{Case, Record};
use asheron_physics::probe::{Probe, Switch};
use asheron_physics::quirks::{Quirk, Quirks};

use super::divergence::in_physics;
use super::search::stage;
use crate::blame::{WITH_A_HISTORY, blame_frame};

/// A switched loop may spin.
const FUEL: u64 = 1_000_000;

#[derive(Clone, Copy)]
pub enum StandIn {
    Known(Quirk),
    Slip(Switch),
}

impl StandIn {
    /// For the last frame of `whole`, which `excerpt` ends with too.
    pub(super) fn find(excerpt: &Playback, whole: &Playback, options: &Options) -> Option<Self> {
        let known = known_bug(Quirk::ALL, excerpt, options).map(StandIn::Known);
        known.or_else(|| {
            let last = whole.records.len() - 1;
            let input = whole.as_input(last, options).ok()?;
            let causes = blame_frame(&input, &whole.case.scenario.name, last, options);
            let mut suspects = causes.iter().flat_map(|cause| &cause.suspects);
            let slip = StandIn::Slip(suspects.find_map(|suspect| suspect.switch)?);
            let plain = in_physics(&excerpt.case, options.allowed, false)?.records;
            let switched = slip.play(&excerpt.case, false)?;
            (switched != plain).then_some(slip)
        })
    }

    /// Only a known bug can give its calls.
    pub(super) fn play(self, case: &Arc<Case>, calls: bool) -> Option<Vec<Record>> {
        let switch = match self {
            StandIn::Known(quirk) => {
                return Some(in_physics(case, Quirks::current().with(quirk), calls)?.records);
            }
            StandIn::Slip(switch) => switch,
        };
        let mut probe = Probe::new().switching(switch);
        let mut stage = stage(case)?;
        let frames = case.scenario.frames.iter().map(|frame| {
            probe.try_run(FUEL, || stage.play(frame))?.ok()?;
            Some(Record::new(None, stage.state(), None))
        });
        frames.collect()
    }
}

/// A bug whose cause lies in frames that `excerpt` has lost.
pub(super) fn bug_cut_off(
    excerpt: &Playback,
    whole: &Playback,
    options: &Options,
) -> Option<Quirk> {
    match known_bug(Quirk::ALL, excerpt, options) {
        Some(_) => None,
        None => known_bug(&WITH_A_HISTORY, whole, options),
    }
}

/// The quirk with which `physics` agrees with `playback`: to the bit, or else within tolerance.
pub(super) fn known_bug(among: &[Quirk], playback: &Playback, options: &Options) -> Option<Quirk> {
    let verdict = |quirk: Quirk| {
        let last = playback.records.len() - 1;
        let with_it = options.allowed.with(quirk);
        let verdict = with_it.run(|| playback.frame(last, options)).ok()?.verdict;
        (verdict.exact + verdict.close > 0).then_some((verdict.close, quirk))
    };
    let agreeing = among.iter().copied().filter_map(verdict);
    let closest = agreeing.min_by_key(|&(close, _)| close);
    closest.map(|(_, quirk)| quirk)
}

impl fmt::Display for StandIn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            StandIn::Known(quirk) => write!(f, "`{}`", quirk.name()),
            StandIn::Slip(switch) => write!(f, "a slip in {}", switch.site.function().name),
        }
    }
}
