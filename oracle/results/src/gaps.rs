//! Which fields the other side reports, and the frames in which it leaves some out.

use std::collections::{BTreeMap, BTreeSet};

use asheron_formats::States;
use asheron_scenario::{MotionOutput, Pairs, Path, State, Zip};

use crate::counts::Counts;
use crate::fields::Field;
use crate::frame_results::CALLS;

/// What the names of the other objects' fields begin with.
pub(crate) const OF_OTHERS: &str = "objects.";

#[derive(Debug, Default)]
pub struct Gaps {
    /// In some frame.
    pub reported: BTreeSet<String>,
    /// The verdicts of the frames, by the fields that they lack.
    pub lacking: BTreeMap<Vec<String>, Counts>,
    /// The listed functions that the oracle does not know.
    pub unknown_calls: Vec<String>,
    /// Whether the `state` bits are missed, as they are where the server may set them.
    pub expects_state_bits: bool,
}

impl Gaps {
    pub fn report(&mut self, field: &str) {
        if !self.reported.contains(field) {
            self.reported.insert(field.to_owned());
        }
    }

    /// Returns the fields that `theirs` lacks.
    pub fn see(&mut self, ours: &States, theirs: &States) -> Vec<String> {
        if let Some((ours, theirs)) = ours.motion.as_deref().zip(theirs.motion.as_deref()) {
            return self.see_tick(ours, theirs);
        }
        let mut lacking = self.see_state(&ours.mover, &theirs.mover, "");
        if !ours.others.is_empty() {
            let none = State::default();
            let of_one =
                |(id, own)| self.see_state(own, theirs.others.get(id).unwrap_or(&none), OF_OTHERS);
            lacking.extend(BTreeSet::from_iter(ours.others.iter().flat_map(of_one)));
        }
        lacking
    }

    /// A plane or a normal that is invalid need not be there.
    pub fn see_state(&mut self, ours: &State, theirs: &State, prefix: &str) -> Vec<String> {
        let mut lacking = Vec::new();
        for field in Field::of_a_state() {
            let is_due = || {
                (field != Field::State || self.expects_state_bits)
                    && !field.is_marked_invalid(ours)
                    && !field.is_marked_invalid(theirs)
            };
            match field.bits(theirs) {
                Some(_) if prefix.is_empty() => self.report(field.name()),
                Some(_) => self.report(&format!("{prefix}{}", field.name())),
                None if is_due() => lacking.push(format!("{prefix}{}", field.name())),
                None => {}
            }
        }
        lacking
    }

    fn see_tick(&mut self, ours: &MotionOutput, theirs: &MotionOutput) -> Vec<String> {
        let mut seen = SeenInATick {
            gaps: self,
            name: String::new(),
            lacking: BTreeSet::new(),
        };
        ours.zip(Some(theirs), &Path::Top, &mut seen);
        let is_a_call = ours.root_offset.is_some() || ours.commands.iter().flatten().count() > 0;
        seen.lacking
            .extend((is_a_call && !theirs.has_calls()).then(|| CALLS.to_owned()));
        seen.lacking.into_iter().collect()
    }
}

struct SeenInATick<'a> {
    gaps: &'a mut Gaps,
    name: String,
    lacking: BTreeSet<String>,
}

impl SeenInATick<'_> {
    /// Without the places in lists, which say nothing of what a build reports.
    fn name(&mut self, path: &Path<'_>) {
        match path {
            Path::Top => self.name.clear(),
            Path::Item(parent, _) => self.name(parent),
            Path::Field(parent, name) => {
                self.name(parent);
                self.name.extend((!self.name.is_empty()).then_some('.'));
                self.name.push_str(name);
            }
        }
    }

    fn present(&mut self, path: &Path<'_>) {
        // The first item of a list speaks for the rest.
        if !matches!(path, Path::Item(_, 1..)) {
            self.name(path);
            self.gaps.report(&self.name);
        }
    }
}

impl Pairs for SeenInATick<'_> {
    fn singles(&mut self, path: &Path<'_>, _: &[f32], _: &[f32]) {
        self.present(path);
    }

    fn double(&mut self, path: &Path<'_>, _: f64, _: f64) {
        self.present(path);
    }

    fn discrete<T>(&mut self, path: &Path<'_>, _: &T, _: &T) {
        self.present(path);
    }

    fn absent(&mut self, path: &Path<'_>) {
        self.name(path);
        self.lacking.insert(self.name.clone());
    }
}
