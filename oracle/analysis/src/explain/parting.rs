//! Where the other side leaves retail's path: blame finds a change to `physics` that gives its
//! state, and the frame is played with and without that change.

use asheron_engine::compare::{Options, Playback};
use asheron_formats::Result;
use asheron_physics::probe::{Switch, Visit};
use asheron_results::explanation::{Decision, Parting};
use asheron_results::{Cause, Divergence, Patch, Suspect};

use super::changes::{between, is_of_a_cache};
use super::fold::extent;
use super::probed::{Entry, ProbedFrame};
use crate::account::Trial;
use crate::blame::blame_frame;

const SUSPECTS_KEPT: usize = 3;
const LOOK_AHEAD: usize = 8;

/// The cause of the frame: the one that `diff` has found, or else what blame makes of it alone.
pub(super) fn find(
    playback: &Playback,
    divergence: &Divergence,
    given: Option<&Suspect>,
    retail: &ProbedFrame,
    options: &Options,
    unfolded: bool,
) -> Result<Option<Parting>> {
    let frame = divergence.frame;
    let cause = match given {
        Some(suspect) => {
            let trial = Trial::new(suspect, playback, divergence, options);
            Cause {
                suspects: vec![trial.verdict()],
                ..Cause::default()
            }
        }
        None => {
            let input = playback.as_input(frame, options)?;
            let causes = blame_frame(&input, &playback.case.scenario.name, frame, options);
            let first = causes.into_iter().find(|cause| !cause.suspects.is_empty());
            first.unwrap_or_default()
        }
    };
    let Some(suspect) = cause.suspects.first() else {
        return Ok(None);
    };
    // A patch may also hold other bugs that act in the frame, and they part elsewhere.
    let patch = suspect
        .stand_in()
        .map(|whole| match whole.split_at(suspect.address.0) {
            (own, _) if own != Patch::RETAIL => own,
            _ => whole.clone(),
        });
    let switch = (patch.as_ref()).and_then(|it| it.mutations.last().copied());
    // What is left out is still called on, so its calls would tell nothing.
    let patch = patch.filter(|patch| patch.removed.is_empty());
    let theirs =
        patch.and_then(|it| ProbedFrame::new(playback, frame, unfolded, options, &it).ok());

    let mut parting = Parting {
        decision: (theirs.as_ref()).and_then(|theirs| decision(retail, theirs, switch)),
        result: None,
        changes: Vec::new(),
        call: None,
        headline: cause.headline,
        confidence: given.is_none().then_some(cause.confidence),
        advice: cause.advice,
        suspects: Vec::new(),
    };
    if let Some(theirs) = &theirs
        && let Some(mut index) = first_to_differ(&retail.calls, &theirs.calls)
    {
        // What first shows in a callee's arguments, or its absence, began in the suspect.
        let is_the_suspect = |&place: &usize| {
            retail.calls[place].function.address == suspect.address.0
                && extent(&retail.calls, place).contains(&index)
        };
        index = (0..=index).rfind(is_the_suspect).unwrap_or(index);
        let (ours, theirs) = (&retail.calls[index], &theirs.calls[index]);
        parting.call = Some(index);
        parting.result = (theirs.result.clone()).filter(|_| theirs.result != ours.result);
        if let (Some(ours), Some(theirs)) = (&ours.inspected, &theirs.inspected) {
            parting.changes = between(&ours.after, &theirs.after);
            parting.changes.retain(|change| !is_of_a_cache(change));
        }
    }
    parting.suspects = cause.suspects;
    parting.suspects.truncate(SUSPECTS_KEPT);
    Ok(Some(parting))
}

/// The first call, in order of time, that both sides enter alike and that then does something else.
fn first_to_differ(ours: &[Entry], theirs: &[Entry]) -> Option<usize> {
    let inspections = |index: usize| {
        let (ours, theirs) = (&ours[index].inspected, &theirs[index].inspected);
        ours.as_ref().zip(theirs.as_ref())
    };
    let mut open: Vec<usize> = Vec::new();
    for index in 0..=ours.len() {
        let next = [ours.get(index), theirs.get(index)];
        let depth = next.iter().flatten().map(|call| call.depth).max();
        while let Some(done) = open.pop_if(|done| ours[*done].depth >= depth.unwrap_or(0)) {
            let writes_differ = inspections(done).is_some_and(|(a, b)| a.after != b.after);
            if writes_differ || ours[done].result != theirs[done].result {
                return Some(done);
            }
        }
        let places = next.map(|call| call.map(|call| (call.depth, call.function.address)));
        let is_same_call = places[0].is_some() && places[0] == places[1];
        if !is_same_call || inspections(index).is_some_and(|(a, b)| a.before != b.before) {
            return open.pop();
        }
        open.push(index);
    }
    None
}

fn decision(ours: &ProbedFrame, theirs: &ProbedFrame, switch: Option<Switch>) -> Option<Decision> {
    let is_a_test = |it: &&Visit| it.site.is_a_test();
    let gist = |visit: &Visit| (visit.site.index, visit.outcome);
    // A switched function is covered on their side even if it is bookkeeping, and so not on ours.
    let is_shared = |visit: &&Visit| {
        switch.is_none_or(|switch| {
            let function = switch.site.function();
            visit.site.function() != function || !function.roles.bookkeeping
        })
    };
    let [our_trail, their_trail] = [ours, theirs].map(|side| {
        let visits = side.trail.iter().filter(is_a_test).filter(is_shared);
        visits.collect::<Vec<_>>()
    });
    let pairs = our_trail.iter().zip(&their_trail);
    let agreed = pairs.take_while(|(a, b)| gist(a) == gist(b)).count();

    // A trail has what a switched decision would have been, so that one shows only by what follows.
    let switched = switch.and_then(|switch| {
        let is_it = |visit: &&&Visit| {
            visit.site == switch.site && switch.visit.is_none_or(|only| only == visit.number)
        };
        our_trail[..agreed].iter().rfind(is_it)
    });
    // A bug may skip some decisions, so the trails are matched again a little further on.
    let ahead = |trail: &[&Visit]| agreed..trail.len().min(agreed + LOOK_AHEAD);
    let turned = our_trail[ahead(&our_trail)].iter().find(|ours| {
        let mut theirs = their_trail[ahead(&their_trail)].iter();
        let twin = theirs.find(|theirs| (theirs.site, theirs.number) == (ours.site, ours.number));
        twin.is_some_and(|theirs| theirs.outcome != ours.outcome)
    });
    // The test for a quirk is no decision of retail's.
    let visit = switched.or(turned);
    let visit = visit.filter(|visit| !visit.site.text.contains("quirk!"))?;
    Some(Decision {
        function: visit.site.function().name,
        source: format!("{}:{}", visit.site.file(), visit.site.line),
        text: visit.site.text,
        holds: visit.outcome == 1,
        operands: visit.operands.map(|sides| [sides.left, sides.right]),
    })
}
