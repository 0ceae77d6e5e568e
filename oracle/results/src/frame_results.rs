//! A check's account of every frame, which a later run can be held against.

use std::collections::BTreeMap;

use asheron_formats::{Case, Lines, Source};
use asheron_scenario::{Hex, State};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use crate::fields::{Difference, Field, Reading};
use crate::frame_set::FrameSet;

/// What a difference in the sequence of calls is filed under, as if it were a field.
pub const CALLS: &str = "calls";

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct FrameResults {
    /// A hash of what was asked: the scenario with its world, or the vectors' `in`.
    pub fingerprint: String,
    pub checked: FrameSet,
    /// By field, the checked frames in which the other side does not report it.
    pub lacking: BTreeMap<String, FrameSet>,
    /// How many functions the other side reports the calls of.
    pub listed: usize,
    pub diverged: Vec<DivergedFrame>,
    /// Whether only its counts are known, as for a capture in a result of the first release.
    pub is_partial: bool,
    /// The first sequence of calls that differs, as a unified diff.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub call_diff: Vec<String>,
}

/// A frame that diverged.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DivergedFrame {
    pub frame: usize,
    /// By field, how far off it is. `None` where it is not finite.
    pub errors: BTreeMap<String, Option<f32>>,
}

impl FrameResults {
    /// Neither the name nor the description counts, nor where the world is written.
    pub fn of_case(case: &Case, listed: usize) -> Self {
        let scenario = &case.scenario;
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(&(&scenario.objects, &scenario.mover, &scenario.frames));
        fingerprint.add(&case.world.file);
        if !scenario.updated.is_empty() {
            fingerprint.add(&scenario.updated);
        }
        FrameResults {
            fingerprint: fingerprint.finish(),
            listed,
            ..FrameResults::default()
        }
    }

    pub fn add_lack(&mut self, frame: usize, field: &str) {
        match self.lacking.get_mut(field) {
            Some(frames) => frames.push(frame),
            None => self.lacking.entry(field.into()).or_default().push(frame),
        }
    }

    /// A port need not report a plane or a normal that it says is invalid.
    pub fn add_state(&mut self, frame: usize, theirs: &State, has_calls: bool) {
        self.checked.push(frame);
        for field in Field::ALL {
            if field.bits(theirs).is_none() && !field.is_marked_invalid(theirs) {
                self.add_lack(frame, field.name());
            }
        }
        if !has_calls {
            self.add_lack(frame, CALLS);
        }
    }

    pub fn add_miss<'a>(
        &mut self,
        frame: usize,
        differences: impl IntoIterator<Item = &'a Difference>,
        in_calls: bool,
        exact: bool,
    ) {
        let decisive = (differences.into_iter()).filter(|field| exact || !field.within_tolerance);
        let errors = decisive.map(|field| (field.field.to_string(), error(field)));
        let calls = in_calls.then(|| (CALLS.to_owned(), Some(1.0)));
        let errors = errors.chain(calls).collect();
        let place = self.diverged.partition_point(|it| it.frame < frame);
        self.diverged.insert(place, DivergedFrame { frame, errors });
    }

    pub fn is_of(&self, case: &Case) -> bool {
        self.fingerprint == FrameResults::of_case(case, 0).fingerprint
    }

    pub fn lacks(&self, frame: usize, field: &str) -> bool {
        (self.lacking.get(field)).is_some_and(|frames| frames.contains(frame))
    }
}

/// A number that grows as the field gets worse.
fn error(difference: &Difference) -> Option<f32> {
    let size = match (&difference.expected, &difference.actual) {
        (_, actual) if !actual.is_finite() => return None,
        (Reading::Flags(Hex(ours)), Reading::Flags(Hex(theirs))) => {
            (ours ^ theirs).count_ones() as f32
        }
        // A plane's own distance is an angle or a length, which cannot be compared.
        (Reading::Four(ours), Reading::Four(theirs))
            if difference.field == Field::ContactPlane.name() =>
        {
            let squares = ours.iter().zip(theirs).map(|(a, b)| (a - b) * (a - b));
            squares.sum::<f32>().sqrt()
        }
        _ => difference.distance.unwrap_or(1.0) as f32,
    };
    size.is_finite().then_some(size)
}

#[derive(Default)]
pub struct Fingerprint(Xxh3Default);

impl Fingerprint {
    pub(crate) fn of_file(source: &Source, length: usize) -> String {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add(&length);
        if *source != Source::Stdin
            && let Ok(text) = source.open()
        {
            // The check has already reported a file that cannot be read to its end.
            let lines = Lines::new(text).map_while(Result::ok);
            lines.for_each(|line| fingerprint.0.update(line.text.as_bytes()));
        }
        fingerprint.finish()
    }

    pub fn add(&mut self, value: &impl Serialize) {
        (self.0).update(&serde_json::to_vec(value).expect("it is plain data"));
    }

    pub fn finish(&self) -> String {
        format!("{:016x}", self.0.digest())
    }
}
