//! Frames that a port's rounding may have tipped, though no nudge of the inputs tips `physics`.
//!
//! A mover that slides along a face moves towards it by zero, give or take a float step. The sign
//! of that decides whether it is a hit, and it comes out of the port's own arithmetic.

use std::iter::once;

use asheron_formats::Provenance;
use asheron_physics::probe::{Alteration, Probe, Switch, Visit, functions};
use asheron_results::{Confidence, Suspect};

use super::cause::Hypothesis;
use super::study::{At, Study};
use super::survey::is_retail;
use super::trial::Reach;

/// About two steps of a 32-bit float at the far side of a landblock.
const NEAR: f64 = 3e-5;
/// A cause of more frames than this is no accident.
const MAX_FRAMES: usize = 3;
const MAX_TRIALS: usize = 200;
const JITTERED_TRIALS: u64 = 400;
const FUEL: u64 = 200_000;
const JITTER: &str = "It may be your build's rounding: `physics` gives your state when its arithmetic is off by single steps of a 32-bit float.";

/// Why some frames may be only rounding.
pub(super) enum Doubt {
    /// The other outcome of this one comparison gives the build's state.
    Tie(Box<Suspect>),
    /// Small errors in the arithmetic do, by tipping several ties or by growing.
    Jitter,
}

/// `None` unless these are a few frames of a port, and rounding accounts for each.
pub(super) fn doubt(study: &Study<'_>, frames: &[At]) -> Option<Doubt> {
    let could_round = |&at: &At| {
        let rules = study.traces[at.trace].rules;
        !rules.exact && rules.source == Provenance::Build
    };
    if !(1..=MAX_FRAMES).contains(&frames.len()) || !frames.iter().all(could_round) {
        return None;
    }
    let mut ties = Vec::new();
    for &at in frames {
        let tie = tie(study, at);
        if tie.is_none() && !jitters_into_agreement(study, at) {
            return None;
        }
        ties.push(tie);
    }
    let ties: Option<Vec<_>> = ties.into_iter().collect();
    Some(ties.map_or(Doubt::Jitter, |ties| Doubt::Tie(suspect(ties[0]).into())))
}

fn suspect(switch: Switch) -> Suspect {
    let site = switch.site;
    let evidence = format!(
        "It may be your build's rounding: `{}` is all but a tie, and its other outcome gives your state.",
        site.text
    );
    let mut suspect = Suspect::of(site.function(), evidence).at(site);
    suspect.mutation = Some(switch);
    suspect
}

/// Rounding is a simpler explanation than an unknown mutation, and casts doubt on a known bug or a missing
/// object.
pub(super) fn weigh_in(doubt: Doubt, hypothesis: &mut Hypothesis) {
    let is_known = |it: &Suspect| it.quirk.is_some() || !it.missing_objects.is_empty();
    if hypothesis.suspects.first().is_some_and(is_known) {
        let evidence = match &doubt {
            Doubt::Tie(tie) => &tie.evidence,
            Doubt::Jitter => JITTER,
        };
        hypothesis.confidence = hypothesis.confidence.min(Confidence::Likely);
        hypothesis.why = format!("{} {evidence}", hypothesis.why);
    } else {
        hypothesis.confidence = Confidence::Guess;
        hypothesis.why = "So few frames cannot tell a slip from rounding.".to_owned();
        match doubt {
            Doubt::Tie(tie) => {
                hypothesis.suspects.retain(|it| it.address != tie.address);
                hypothesis.suspects.insert(0, *tie);
            }
            Doubt::Jitter => hypothesis.why = format!("{} {JITTER}", hypothesis.why),
        }
    }
    if let Some(first) = hypothesis.suspects.first_mut() {
        first.may_be_rounding = true;
    }
}

fn jitters_into_agreement(study: &Study<'_>, at: At) -> bool {
    (0..JITTERED_TRIALS).any(|seed| {
        let result = study.trial(at, Reach::Frame, &mut Probe::new().jittering(seed), FUEL);
        result.is_some_and(|result| result.fit.agrees())
    })
}

fn is_near(visit: &Visit) -> bool {
    let Some(sides) = visit.operands.filter(|sides| sides.are_real) else {
        return false;
    };
    // The square of every length up to 5 mm is that near to this limit.
    if visit.site.text.ends_with("EPSILON * EPSILON") {
        return (sides.left.sqrt() - sides.right.sqrt()).abs() <= NEAR;
    }
    sides.gap() <= NEAR
}

/// A comparison of the frame whose other outcome gives the build's state.
fn tie(study: &Study<'_>, at: At) -> Option<Switch> {
    let mut probe = Probe::new().covering(functions()).with_trail();
    study.trial(at, Reach::Frame, &mut probe, FUEL)?;
    let visits = || probe.trail().iter();
    let near = visits().filter(|visit| is_near(visit) && is_retail(visit.site));
    let mut switches = near.take(MAX_TRIALS).flat_map(|tied| {
        // The same tie comes back in each step of a slide.
        let mut alike = visits().filter(|it| it.site == tied.site && it.outcome == tied.outcome);
        let always = tied
            .site
            .always(Alteration::Set(f64::from(tied.outcome == 0)));
        let visit = Some(tied.number);
        once(Switch { visit, ..always }).chain(alike.all(is_near).then_some(always))
    });
    switches.find(|&switch| study.switched(at, Reach::Frame, switch, FUEL).agrees())
}
