//! Whether a run passes, and what that speaks of.

use std::collections::BTreeSet;

use asheron_formats::{Layer, Provenance};
use asheron_physics::quirks::Quirks;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::baseline::Changes;
use crate::check::{Check, Subject};
use crate::fields::Field;
use crate::frame_results::CALLS;
use crate::gaps::OF_OTHERS;
use crate::tolerance::Tolerance;
use crate::values::{count, join, some_of};

const NAMES_SHOWN: usize = 4;

/// In the order of the exit statuses 0, 1 and 2.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    /// There was an error, or nothing failed and there are skips that nobody accepted.
    #[default]
    Incomplete,
}

impl Outcome {
    pub fn of(has_failed: bool, has_open_skips: bool) -> Self {
        match (has_failed, has_open_skips) {
            (true, _) => Outcome::Failed,
            (false, true) => Outcome::Incomplete,
            (false, false) => Outcome::Passed,
        }
    }

    /// A baseline decides in its place, since it answers for divergences and skips alike.
    #[must_use]
    pub fn given(self, baseline: Option<&Changes>, has_errors: bool) -> Self {
        match baseline {
            _ if has_errors => Outcome::Incomplete,
            Some(changes) => Outcome::of(changes.is_worse(), false),
            None => self,
        }
    }
}

/// What a verdict speaks of.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Scope {
    /// The fields of a state, and `calls`.
    pub compared: Vec<String>,
    pub not_compared: Vec<String>,
    /// Each way in which the user or the build narrowed the question, in words.
    pub narrowed: Vec<String>,
}

impl Scope {
    pub fn of<'a>(checks: impl Iterator<Item = &'a Check>) -> Self {
        let is_vectors = |it: &&Check| matches!(it.subject, Subject::Vectors { .. });
        let is_motion = |it: &&Check| matches!(it.subject, Subject::Motion { .. });
        let (motions, checks): (Vec<_>, Vec<_>) = checks.partition(is_motion);
        let (vectors, moves): (Vec<_>, Vec<_>) = checks.into_iter().partition(is_vectors);
        let mut scope = Scope::default();
        if !moves.is_empty() {
            // A recording beside them must not speak for a build's traces.
            let has_builds = moves.iter().any(|it| it.actual == Provenance::Build);
            let judged = moves
                .iter()
                .filter(|it| !has_builds || it.actual == Provenance::Build);
            let reported: BTreeSet<_> = judged.flat_map(|it| &it.gaps.reported).collect();
            scope = Scope::of_fields(|name| reported.contains(name));
            let is_further =
                |name: &&String| name.starts_with(OF_OTHERS) || *name == Field::State.name();
            let lacking = moves.iter().flat_map(|it| it.gaps.lacking.keys().flatten());
            let unreported = lacking
                .filter(is_further)
                .filter(|it| !reported.contains(it));
            scope.leave_out("further field", unreported.cloned().collect());
            let further = reported.into_iter().filter(is_further);
            let tops = further.filter_map(|name| name.split('.').next());
            (scope.compared).extend(BTreeSet::from_iter(tops).into_iter().map(str::to_owned));
        }
        let unknown = moves.iter().flat_map(|it| it.gaps.unknown_calls.clone());
        scope.leave_out("unknown function", unknown.collect());
        let absent = vectors.iter().flat_map(|check| {
            let fields = check.gaps.lacking.keys().flatten();
            fields.map(|field| format!("{field} of {}", check.subject.name()))
        });
        scope.leave_out("vector field", absent.collect());
        let absent = motions.iter().flat_map(|it| it.gaps.lacking.keys());
        let (calls, fields): (BTreeSet<_>, _) =
            absent.flatten().cloned().partition(|it| it == CALLS);
        scope.leave_out("motion field", fields);
        // As in a scenario, states alone are a whole answer.
        if moves.is_empty() {
            scope.not_compared.extend(calls);
        }
        scope
    }

    pub fn of_fields(is_reported: impl Fn(&String) -> bool) -> Self {
        let mut scope = Scope::default();
        let names = Field::ALL.map(Field::name).into_iter().chain([CALLS]);
        (scope.compared, scope.not_compared) = names.map(str::to_owned).partition(is_reported);
        let (all, absent) = (Field::ALL.len(), scope.not_compared.iter());
        if let absent @ 1.. = absent.filter(|&name| name != CALLS).count() {
            (scope.narrowed).push(format!("only {} of the {all} fields", all - absent));
        }
        scope
    }

    /// Adds what the user allows, and what the build leaves to others.
    pub fn narrow(&mut self, allowed: Quirks, tolerance: Tolerance, layers: Option<Vec<Layer>>) {
        let allowed = Vec::from_iter(allowed.iter().map(|quirk| quirk.name()));
        let layers = layers.filter(|own| (1..Layer::ALL.len()).contains(&own.len()));
        let ways = [
            (!allowed.is_empty()).then(|| format!("allowing {}", some_of(&allowed, NAMES_SHOWN))),
            (tolerance != Tolerance::default()).then(|| format!("with --tolerance {tolerance}")),
            layers.map(|own| format!("only these layers: {}", join(own))),
        ];
        self.narrowed.extend(ways.into_iter().flatten());
    }

    fn leave_out(&mut self, noun: &str, names: BTreeSet<String>) {
        if !names.is_empty() {
            (self.narrowed).push(format!("without {}", count(names.len(), noun)));
        }
        let unsaid = Vec::from_iter(
            names
                .into_iter()
                .filter(|it| !self.not_compared.contains(it)),
        );
        if !unsaid.is_empty() {
            self.not_compared.push(some_of(&unsaid, NAMES_SHOWN));
        }
    }

    /// `Compared: origin, quat. Not compared: calls`
    pub fn fields(&self) -> Option<String> {
        let lists = [
            ("Compared", &self.compared),
            ("Not compared", &self.not_compared),
        ];
        let lists = lists.into_iter().filter(|(_, names)| !names.is_empty());
        let parts = lists.map(|(label, names)| format!("{label}: {}", join(names)));
        parts.reduce(|first, second| format!("{first}. {second}"))
    }
}
