//! Changes, in words.

use asheron_results::values::{count, error_size};
use asheron_results::{FrameSet, Subject};

use super::changes::{Change, Changes, Kind};
use crate::saved::SavedCheck;

const NAMES_SHOWN: usize = 8;
const RUNS_SHOWN: usize = 6;

impl Kind {
    fn label(self) -> &'static str {
        match self {
            Kind::NewDivergence => "new divergence",
            Kind::LargerError => "larger error",
            Kind::NewSkip => "new skip",
            Kind::DroppedField => "dropped field",
            Kind::Uncovered => "divergence that an earlier one hid",
            Kind::Fixed => "fixed",
            Kind::SmallerError => "smaller error",
            Kind::NewlyChecked => "newly checked",
            Kind::NewlyReported => "newly reported",
        }
    }
}

impl Change {
    /// One that is not about certain frames.
    pub(super) fn whole(kind: Kind, subject: &str, detail: &str) -> Self {
        Change {
            kind,
            is_worse: kind < Kind::Uncovered,
            subject: subject.to_owned(),
            frames: FrameSet::default(),
            fields: Vec::new(),
            text: format!("{}: {detail}", kind.label()),
            check: None,
        }
    }

    pub(super) fn new(
        kind: Kind,
        subject: &Subject,
        frames: FrameSet,
        fields: Vec<String>,
        detail: Option<&str>,
    ) -> Self {
        let written = frames.to_string();
        let runs: Vec<_> = written.split(',').collect();
        let plural = if frames.len() == 1 { "" } else { "s" };
        let mut text = format!("{}{plural} {}", subject.unit(), some_of(&runs, RUNS_SHOWN));
        if !fields.is_empty() {
            text = format!("{} in {text}", some_of(&fields, NAMES_SHOWN));
        }
        if let Some(detail) = detail {
            text += &format!(" ({detail})");
        }
        Change {
            frames,
            fields,
            ..Change::whole(kind, subject.name(), &text)
        }
    }
}

impl Changes {
    /// `Worse than the baseline in 2 ways, and better in 1`
    pub(super) fn sum_up(&self) -> String {
        let better = self.changes.iter().filter(|it| it.kind > Kind::Uncovered);
        let gains = match better.count() {
            0 => String::new(),
            better => format!(", and better in {}", count(better, "way")),
        };
        let scope = match self.compared {
            0 => String::new(),
            compared => format!(" ({} compared)", count(compared, "check")),
        };
        match self.worse().count() {
            0 => format!("No worse than the baseline{gains}{scope}"),
            worse => format!(
                "Worse than the baseline in {}{gains}{scope}",
                count(worse, "way")
            ),
        }
    }
}

pub(super) fn growth(field: &str, before: f32, now: f32) -> String {
    let [before, now] = [before, now].map(|error| error_size(field, error));
    format!("{field} was {before} off, and is {now}")
}

pub(super) fn not_compared(why: &str, checks: &[&SavedCheck]) -> Option<String> {
    let mut checks = checks.to_vec();
    checks.sort_by_key(|check| check.summary.diverged == 0);
    let name = |check: &&SavedCheck| match check.summary.diverged {
        0 => check.subject.name().to_owned(),
        _ => format!("{} (diverges)", check.subject.name()),
    };
    let names: Vec<_> = checks.iter().map(name).collect();
    let names = some_of(&names, NAMES_SHOWN);
    (!checks.is_empty()).then(|| format!("Not compared, {why}: {names}."))
}

fn some_of(all: &[impl std::borrow::Borrow<str>], most: usize) -> String {
    let shown = all[..all.len().min(most)].join(", ");
    match all.len().saturating_sub(most) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}
