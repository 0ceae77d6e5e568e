//! A patch that makes `physics` go a trace's way, and so can be asked in place of its build.

use asheron_engine::compare::{Options, Playback};
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_results::{Patch, Suspect};

use crate::blame::blame_frame;

/// For the last frame of `whole`, which `excerpt` ends with too.
pub(super) fn find_patch(excerpt: &Playback, whole: &Playback, options: &Options) -> Option<Patch> {
    let known = known_bug(Quirk::ALL.iter().copied(), excerpt, options);
    known.map(|it| Quirks::from(it).into()).or_else(|| {
        let last = whole.records.len() - 1;
        let input = whole.as_input(last, options).ok()?;
        let causes = blame_frame(&input, &whole.case.scenario.name, last, options);
        let suspects = causes.iter().flat_map(|cause| &cause.suspects);
        let patch = suspects
            .filter_map(Suspect::stand_in)
            .find(|it| !it.mutations.is_empty())?
            .clone();
        let play = |more| Playback::of_patch(&excerpt.case, &options.patch().and(more), false).ok();
        (play(&patch)?.records != play(&Patch::RETAIL)?.records).then_some(patch)
    })
}

/// A bug whose cause lies in frames that `excerpt` has lost.
pub(super) fn bug_cut_off(
    excerpt: &Playback,
    whole: &Playback,
    options: &Options,
) -> Option<Quirk> {
    let all = Quirk::ALL.iter().copied();
    if known_bug(all.clone(), excerpt, options).is_some() {
        return None;
    }
    let with_a_history = all.filter(|it| it.description().needs_history);
    known_bug(with_a_history, whole, options)
}

/// The quirk with which `physics` agrees with `playback`: to the bit, or else within tolerance.
pub(super) fn known_bug(
    among: impl IntoIterator<Item = Quirk>,
    playback: &Playback,
    options: &Options,
) -> Option<Quirk> {
    let verdict = |quirk: Quirk| {
        let judged = playback.frame(playback.records.len() - 1, &options.allowing(quirk.into()));
        let verdict = judged.ok()?.verdict;
        (verdict.exact + verdict.close > 0).then_some((verdict.close, quirk))
    };
    let known = among.into_iter().filter(|_| !options.blind);
    let agreeing = known.filter_map(verdict);
    let closest = agreeing.min_by_key(|&(close, _)| close);
    closest.map(|(_, quirk)| quirk)
}
