//! A build against its baseline, by scenario, frame and field. Suspects play no part.

use std::collections::{BTreeMap, BTreeSet};

use asheron_formats::{Error, Library, Result};
use asheron_results::hunt::{Finding, Standing};
use asheron_results::{FrameSet, Subject};
use schemars::JsonSchema;
use serde::Serialize;

use super::{frames, words};
use crate::builds::Results;
use crate::saved::{CheckKey, SavedCheck, SavedDiff};

/// How a build differs from its baseline.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Changes {
    pub headline: String,
    /// How many checks both have.
    pub compared: usize,
    /// What is worse comes first.
    pub changes: Vec<Change>,
    /// What could not be compared, and why.
    pub notes: Vec<String>,
    /// The build's checks that have no counterpart, by their place.
    #[serde(skip)]
    pub unmatched: BTreeSet<usize>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Change {
    pub kind: Kind,
    pub is_worse: bool,
    /// A scenario, a function with vectors, a capture, or a hunt's finding.
    pub subject: String,
    pub frames: FrameSet,
    pub fields: Vec<String>,
    /// All of it but the subject, in words.
    pub text: String,
    /// Its place among the build's checks.
    #[serde(skip)]
    pub check: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    NewDivergence,
    LargerError,
    NewSkip,
    DroppedField,
    /// The baseline could not see it, behind a divergence that it does have.
    Uncovered,
    Fixed,
    SmallerError,
    NewlyChecked,
    NewlyReported,
}

impl Changes {
    pub fn worse(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.is_worse)
    }

    pub fn is_worse(&self) -> bool {
        self.worse().next().is_some()
    }

    pub fn between(before: &Results, now: &Results) -> Result<Self> {
        let mut changes = Changes::default();
        changes.compare_checks(before, now);
        if changes.compared == 0 && (now.checks().next().is_some() || before.hunts.is_empty()) {
            return Err(Error::new(format_args!(
                "the baseline and {:?} have no scenario in common, so nothing was compared. {}",
                now.name,
                changes.notes.join(" ")
            )));
        }
        changes.compare_findings(before, now);
        let settings = |it: &Results| it.diffs.iter().map(strictness).collect::<BTreeSet<_>>();
        if changes.compared > 0 && settings(before) != settings(now) {
            return Err(Error::new(
                "the baseline was made with another --tolerance, --exact, --free-run or --allow, which alone can make a change: give the same, or write it again",
            ));
        }
        changes.changes.sort_by_key(|change| change.kind);
        changes.headline = changes.sum_up();
        Ok(changes)
    }

    fn compare_checks(&mut self, before: &Results, now: &Results) {
        let mut earlier: BTreeMap<CheckKey<'_>, Vec<(&str, &SavedCheck)>> = BTreeMap::new();
        for (input, check) in before.checks() {
            earlier.entry(check.key()).or_default().push((input, check));
        }
        let names: BTreeSet<_> = earlier.keys().map(|key| key.name).collect();
        let (mut added, mut altered, mut seen) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (place, (input, check)) in now.checks().enumerate() {
            let key = check.key();
            let Some(twins) = earlier.get(&key) else {
                self.unmatched.insert(place);
                let list = if names.contains(key.name) {
                    &mut altered
                } else {
                    &mut added
                };
                list.push(check);
                continue;
            };
            // A run may have several traces of one scenario.
            let twin = twins.iter().find(|(name, _)| *name == input);
            let (_, old) = twin.unwrap_or(&twins[0]);
            let exact = now.diffs.iter().all(|diff| diff.tolerance.is_none());
            self.changes
                .extend(frames::compare(old, check, place, exact));
            self.compared += 1;
            seen.insert(key);
        }

        let is_replaced: BTreeSet<_> = altered.iter().map(|check| check.key().name).collect();
        earlier.retain(|key, _| !seen.contains(key) && !is_replaced.contains(key.name));
        let mut absent: Vec<_> = earlier.into_values().map(|twins| twins[0].1).collect();
        // With no sign of another corpus, a scenario that is still there was dropped, not retired.
        if added.is_empty() && altered.is_empty() && self.compared > 0 {
            let library = Library::default();
            let is_dropped = |check: &mut &SavedCheck| {
                check.summary.checked() > 0 && is_bundled(check, &library)
            };
            for check in absent.extract_if(.., is_dropped) {
                let (name, detail) = (check.subject.name(), "this run has no result for it");
                self.changes
                    .push(Change::whole(Kind::NewSkip, name, detail));
            }
        }
        self.note("since the baseline does not have them", &added);
        self.note("since the baseline has others of the same names", &altered);
        self.note("since only the baseline has them", &absent);
    }

    fn note(&mut self, why: &str, checks: &[&SavedCheck]) {
        self.notes.extend(words::not_compared(why, checks));
    }

    /// A hunt's cases are its own, so its findings are matched by their kind and cause.
    fn compare_findings(&mut self, before: &Results, now: &Results) {
        let findings = |results: &Results, is_wanted: &dyn Fn(Standing) -> bool| {
            let all = results.hunts.iter().flat_map(|(_, hunt)| &hunt.findings);
            let wanted = all.filter(|finding| is_wanted(finding.standing));
            wanted.map(Finding::name).collect::<BTreeSet<_>>()
        };
        let known = findings(before, &|it| {
            matches!(it, Standing::New | Standing::Baseline)
        });
        for name in findings(now, &|it| it == Standing::New).difference(&known) {
            let change = Change::whole(Kind::NewDivergence, name, "a hunt found it");
            self.changes.push(change);
        }
        for name in findings(now, &|it| it == Standing::Fixed).intersection(&known) {
            let change = Change::whole(Kind::Fixed, name, "its scenario no longer shows it");
            self.changes.push(change);
        }
    }
}

fn is_bundled(check: &SavedCheck, library: &Library) -> bool {
    match &check.subject {
        Subject::Trace { scenario } => (library.bundled(scenario))
            .and_then(|source| library.load(&source).ok())
            .is_some_and(|case| check.ledger.is_of(&case)),
        _ => false,
    }
}

/// What decides whether a frame diverges.
fn strictness(diff: &SavedDiff) -> String {
    format!("{:?}", (diff.tolerance, diff.lockstep, diff.allowed()))
}
