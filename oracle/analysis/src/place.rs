//! Finding a frame among the evidence and the checks of a run.

use std::collections::{BTreeMap, BTreeSet};

use asheron_engine::compare::{Compared, Segment};
use asheron_results::{Check, Example, Field, Patch};
use itertools::Itertools;

/// A frame of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub input: usize,
    pub segment: usize,
    /// In the segment.
    pub frame: usize,
}

impl Place {
    pub fn segment_in(self, inputs: &[Compared]) -> &Segment {
        let mut segments = inputs[self.input].evidence.segments();
        segments.nth(self.segment).expect("it is of this run")
    }

    /// The frame's number in its scenario.
    pub fn number_in(self, inputs: &[Compared]) -> usize {
        self.segment_in(inputs).start + self.frame
    }

    /// `None` for a record of a capture, and where an input has two traces of the scenario.
    pub fn check_in(self, inputs: &[Compared]) -> Option<&Check> {
        let (name, checks) = (
            &self.segment_in(inputs).case.scenario.name,
            &inputs[self.input].input.checks,
        );
        checks
            .iter()
            .filter(|it| it.subject.name() == name)
            .exactly_one()
            .ok()
    }

    /// `None` if the frame does not count as diverged.
    fn errors(self, inputs: &[Compared]) -> Option<&BTreeMap<String, Option<f32>>> {
        let diverged = &self.check_in(inputs)?.frame_results().diverged;
        let at = diverged.binary_search_by_key(&self.number_in(inputs), |it| it.frame);
        Some(&diverged[at.ok()?].errors)
    }

    pub fn wrong_fields(self, inputs: &[Compared]) -> Option<impl Iterator<Item = &String>> {
        Some(self.errors(inputs)?.keys())
    }

    /// In metres, if the position is wrong.
    pub fn error_in_position(self, inputs: &[Compared]) -> Option<f64> {
        let error = self.errors(inputs)?.get(Field::Origin.name())?;
        Some(error.map_or(f64::INFINITY, f64::from))
    }

    pub fn example(self, inputs: &[Compared]) -> Example {
        let segment = self.segment_in(inputs);
        Example {
            input: inputs[self.input].input.name.clone(),
            scenario: Some(segment.case.scenario.name.clone()),
            frame: segment.start + self.frame,
        }
    }
}

/// Each with the place of its first frame.
pub(crate) fn segments(inputs: &[Compared]) -> impl Iterator<Item = (Place, &Segment)> {
    inputs.iter().enumerate().flat_map(|(input, compared)| {
        let start = move |segment| Place {
            input,
            segment,
            frame: 0,
        };
        (compared.evidence.segments().enumerate()).map(move |(at, it)| (start(at), it))
    })
}

/// Lets these frames pass. `patch` is what the run was judged with.
pub(crate) fn excuse(places: &BTreeSet<Place>, inputs: &mut [Compared], patch: &Patch) {
    let mut by_check: BTreeMap<_, BTreeSet<usize>> = BTreeMap::new();
    for place in places {
        if let Some(check) = place.check_in(inputs) {
            let key = (place.input, check.subject.name().to_owned());
            by_check
                .entry(key)
                .or_default()
                .insert(place.number_in(inputs));
        }
    }
    for ((input, name), frames) in by_check {
        let Compared { input, evidence } = &mut inputs[input];
        for check in input
            .checks
            .iter_mut()
            .filter(|it| it.subject.name() == name)
        {
            evidence.excuse(check, &frames, patch);
        }
    }
    inputs.iter_mut().for_each(|it| it.input.recount());
}
