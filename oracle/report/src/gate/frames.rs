//! One check against the same check in the baseline.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use asheron_results::baseline::{Change, Kind};
use asheron_results::values::count;
use asheron_results::{CALLS, Check, FrameResults, FrameSet};

use super::words::{change, change_in_frames, growth};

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

pub fn compare(old: &Check, new: &Check, exact: bool) -> Vec<Change> {
    match old.frame_results().is_partial || new.frame_results().is_partial {
        true => by_counts(old, new),
        false => by_frames(old, new, exact),
    }
}

fn by_counts(old: &Check, new: &Check) -> Vec<Change> {
    let moved = |before: usize, now: usize, worse, better| {
        let kind = if now > before { worse } else { better };
        let detail = format!("from {} to {now}", count(before, "record"));
        (now != before).then(|| change(kind, new.subject.name(), &detail))
    };
    // The counts alone would let a fix pay for a break.
    let first = |check: &Check| check.divergence.as_ref().map(|first| first.frame);
    let moved_to = first(new).filter(|_| first(new) != first(old));
    let detail = moved_to.map(|record| format!("the first is now record {record}"));
    let shifted = detail.map(|it| change(Kind::NewDivergence, new.subject.name(), &it));
    let (old, new) = (old.summary, new.summary);
    let diverged = moved(old.diverged, new.diverged, Kind::NewDivergence, Kind::Fixed);
    let skipped = moved(old.skipped, new.skipped, Kind::NewSkip, Kind::NewlyChecked);
    [diverged, shifted, skipped].into_iter().flatten().collect()
}

fn by_frames(old: &Check, new: &Check, exact: bool) -> Vec<Change> {
    let (before, now) = (old.frame_results(), new.frame_results());
    let mut groups = changed_errors(before, now, exact);
    let both = before.checked.shared_with(&now.checked);
    add_lacks(&mut groups, Kind::DroppedField, before, now, &both);
    add_lacks(&mut groups, Kind::NewlyReported, now, before, &both);

    // Fields that changed in the same frames are told together.
    let mut merged: BTreeMap<(Kind, FrameSet), (Vec<String>, Option<String>)> = BTreeMap::new();
    for ((kind, field), Group { frames, errors }) in groups {
        let (fields, detail) = merged.entry((kind, frames)).or_default();
        fields.push(field.to_owned());
        if let Some(errors) = errors.filter(|_| detail.is_none() || field == "origin") {
            *detail = Some(growth(field, errors));
        }
    }
    let skipped = (Kind::NewSkip, before.checked.without(&now.checked));
    merged.insert(skipped, (Vec::new(), new.skip_reason.clone()));
    let gained = (Kind::NewlyChecked, now.checked.without(&before.checked));
    merged.insert(gained, (Vec::new(), None));
    merged.retain(|(_, frames), _| !frames.is_empty());

    let mut changes = Vec::new();
    for ((kind, frames), (fields, detail)) in merged {
        changes.push(change_in_frames(kind, &new.subject, frames, fields, detail));
    }
    // A longer capture has records that the baseline never saw.
    if new.length > old.length && new.summary.skipped > old.summary.skipped {
        let skips = new.skips().unwrap_or_default();
        changes.push(change(Kind::NewSkip, new.subject.name(), &skips));
    }
    let has_calls = |it: &FrameResults| it.lacking.get(CALLS) != Some(&it.checked);
    if now.listed < before.listed && !both.is_empty() && has_calls(before) && has_calls(now) {
        let functions = count(now.listed, "function");
        let detail = format!("it reports the calls of {functions}, not {}", before.listed);
        changes.push(change(Kind::DroppedField, new.subject.name(), &detail));
    }
    changes
}

/// By frame and field. What is not finite is infinitely far off.
fn errors(results: &FrameResults) -> BTreeMap<(usize, &str), f32> {
    let mut errors = BTreeMap::new();
    for it in &results.diverged {
        errors.extend(it.errors.is_empty().then_some(((it.frame, "state"), 1.0)));
        for (field, error) in &it.errors {
            errors.insert((it.frame, &**field), error.unwrap_or(f32::INFINITY));
        }
    }
    errors
}

fn changed_errors<'a>(before: &'a FrameResults, now: &'a FrameResults, exact: bool) -> Groups<'a> {
    let (old, new) = (errors(before), errors(now));
    let mut groups = Groups::new();
    let mut add = |kind, (frame, field), errors: Option<[f32; 2]>| {
        let group: &mut Group = groups.entry((kind, field)).or_default();
        group.frames.push(frame);
        group.errors = group.errors.or(errors);
    };
    let looked =
        |it: &FrameResults, (frame, field)| it.checked.contains(frame) && !it.lacks(frame, field);
    for (&key, &error) in &new {
        match old.get(&key).map(|&was| (was, weigh(error, was, exact))) {
            Some((was, Ordering::Greater)) => add(Kind::LargerError, key, Some([was, error])),
            Some((was, Ordering::Less)) => add(Kind::SmallerError, key, Some([was, error])),
            Some(_) => {}
            None => add(Kind::NewDivergence, key, None),
        }
    }
    for &key in old.keys() {
        if !new.contains_key(&key) && looked(now, key) {
            add(Kind::Fixed, key, None);
        }
    }
    groups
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
