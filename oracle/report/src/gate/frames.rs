//! One check against the same check in the baseline.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use asheron_results::values::count;
use asheron_results::{CALLS, FrameResults, FrameSet};

use super::changes::{Change, Kind};
use super::words::growth;
use crate::saved::SavedCheck;

/// An error has changed if it moved by more than this share of itself, and, unless every bit counts,
/// by more than a float step at the far side of a landblock.
const MARGIN: f32 = 1e-3;
const FLOAT_STEP: f32 = 2e-5;

/// The frames in which one field changed in one way, and its errors before and now in the first.
#[derive(Default)]
struct Group {
    frames: FrameSet,
    errors: Option<[f32; 2]>,
}

type Groups<'a> = BTreeMap<(Kind, &'a str), Group>;

pub(super) fn compare(
    old: &SavedCheck,
    new: &SavedCheck,
    place: usize,
    exact: bool,
) -> Vec<Change> {
    let mut changes = match old.ledger.is_partial || new.ledger.is_partial {
        true => by_counts(old, new),
        false => by_frames(old, new, exact),
    };
    for change in &mut changes {
        change.check = Some(place);
    }
    changes
}

fn by_counts(old: &SavedCheck, new: &SavedCheck) -> Vec<Change> {
    let (before, now) = (old.summary, new.summary);
    let counts = [
        (
            before.diverged,
            now.diverged,
            Kind::NewDivergence,
            Kind::Fixed,
        ),
        (
            before.skipped,
            now.skipped,
            Kind::NewSkip,
            Kind::NewlyChecked,
        ),
    ];
    let change = |(before, now, worse, better): (usize, usize, Kind, Kind)| {
        let kind = if now > before { worse } else { better };
        let detail = format!("from {} to {now}", count(before, "record"));
        (now != before).then(|| Change::whole(kind, new.subject.name(), &detail))
    };
    counts.into_iter().filter_map(change).collect()
}

fn by_frames(old: &SavedCheck, new: &SavedCheck, exact: bool) -> Vec<Change> {
    let (before, now) = (&old.ledger, &new.ledger);
    let mut groups = Groups::new();
    add_errors(&mut groups, before, now, exact);
    let both = before.checked.shared_with(&now.checked);
    add_lacks(&mut groups, Kind::DroppedField, before, now, &both);
    add_lacks(&mut groups, Kind::NewlyReported, now, before, &both);

    // Fields that changed in the same frames are told together.
    let mut merged: BTreeMap<(Kind, FrameSet), (Vec<String>, Option<String>)> = BTreeMap::new();
    for ((kind, field), Group { frames, errors }) in groups {
        let (fields, detail) = merged.entry((kind, frames)).or_default();
        fields.push(field.to_owned());
        if let Some([before, now]) = errors.filter(|_| detail.is_none() || field == "origin") {
            *detail = Some(growth(field, before, now));
        }
    }
    let skipped = before.checked.without(&now.checked);
    merged.insert(
        (Kind::NewSkip, skipped),
        (Vec::new(), new.skip_reason.clone()),
    );
    let gained = now.checked.without(&before.checked);
    merged.insert((Kind::NewlyChecked, gained), (Vec::new(), None));
    merged.retain(|(_, frames), _| !frames.is_empty());

    let change = |((kind, frames), (fields, detail)): (_, (_, Option<String>))| {
        Change::new(kind, &new.subject, frames, fields, detail.as_deref())
    };
    let mut changes: Vec<Change> = merged.into_iter().map(change).collect();
    let has_calls = |ledger: &FrameResults| ledger.lacking.get(CALLS) != Some(&ledger.checked);
    if now.listed < before.listed && !both.is_empty() && has_calls(before) && has_calls(now) {
        let detail = format!(
            "it reports the calls of {}, not {}",
            count(now.listed, "function"),
            before.listed
        );
        changes.push(Change::whole(
            Kind::DroppedField,
            new.subject.name(),
            &detail,
        ));
    }
    changes
}

/// By frame and field. What is not finite is infinitely far off.
fn errors(ledger: &FrameResults) -> BTreeMap<(usize, &str), f32> {
    let misses = ledger.diverged.iter();
    let fields = misses.flat_map(|miss| miss.errors.iter().map(|field| (miss.frame, field)));
    fields
        .map(|(frame, (field, error))| ((frame, &**field), error.unwrap_or(f32::INFINITY)))
        .collect()
}

fn add_errors<'a>(
    groups: &mut Groups<'a>,
    before: &'a FrameResults,
    now: &'a FrameResults,
    exact: bool,
) {
    let (old, new) = (errors(before), errors(now));
    let mut add = |kind, (frame, field), errors: Option<[f32; 2]>| {
        let group: &mut Group = groups.entry((kind, field)).or_default();
        group.frames.push(frame);
        group.errors = group.errors.or(errors);
    };
    let looked =
        |it: &FrameResults, (frame, field)| it.checked.contains(frame) && !it.lacks(frame, field);
    // A trace with too little state to restart from is skipped after its first divergence.
    let was_hidden = |frame| match before.checked.contains(frame) {
        true => before
            .diverged
            .binary_search_by_key(&frame, |miss| miss.frame)
            .is_ok(),
        false => before
            .diverged
            .first()
            .is_some_and(|miss| miss.frame < frame),
    };
    for (&key, &error) in &new {
        match old.get(&key).map(|&was| (was, weigh(error, was, exact))) {
            Some((was, Ordering::Greater)) => add(Kind::LargerError, key, Some([was, error])),
            Some((was, Ordering::Less)) => add(Kind::SmallerError, key, Some([was, error])),
            Some(_) => {}
            None if !looked(before, key) && was_hidden(key.0) => add(Kind::Uncovered, key, None),
            None => add(Kind::NewDivergence, key, None),
        }
    }
    for &key in old.keys() {
        if !new.contains_key(&key) && looked(now, key) {
            add(Kind::Fixed, key, None);
        }
    }
}

fn weigh(now: f32, before: f32, exact: bool) -> Ordering {
    let slack = if exact { 0.0 } else { FLOAT_STEP };
    let exceeds = |a: f32, b: f32| a > b * (1.0 + MARGIN) + slack;
    exceeds(now, before).cmp(&exceeds(before, now))
}

/// The fields that `poorer` lacks and `richer` has, in the frames that `both` checked.
fn add_lacks<'a>(
    groups: &mut Groups<'a>,
    kind: Kind,
    richer: &FrameResults,
    poorer: &'a FrameResults,
    both: &FrameSet,
) {
    for (field, lacking) in &poorer.lacking {
        let mut frames = lacking.shared_with(both);
        if let Some(also) = richer.lacking.get(field) {
            frames = frames.without(also);
        }
        groups.entry((kind, field)).or_default().frames = frames;
    }
}
