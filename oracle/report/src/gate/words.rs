//! Changes, in words.

use asheron_results::baseline::{Change, Changes, Kind};
use asheron_results::values::{count, error_size, some_of};
use asheron_results::{FrameSet, Subject};

const NAMES_SHOWN: usize = 8;
const RUNS_SHOWN: usize = 6;

/// One that is not about certain frames.
pub fn change(kind: Kind, subject: &str, detail: &str) -> Change {
    let label = match kind {
        Kind::NewDivergence => "new divergence",
        Kind::LargerError => "larger error",
        Kind::NewSkip => "new skip",
        Kind::DroppedField => "dropped field",
        Kind::Fixed => "fixed",
        Kind::SmallerError => "smaller error",
        Kind::NewlyChecked => "newly checked",
        Kind::NewlyReported => "newly reported",
    };
    Change {
        kind,
        is_worse: kind < Kind::Fixed,
        subject: subject.to_owned(),
        frames: FrameSet::default(),
        fields: Vec::new(),
        text: format!("{label}: {detail}"),
        check: None,
    }
}

pub fn change_in_frames(
    kind: Kind,
    subject: &Subject,
    frames: FrameSet,
    fields: Vec<String>,
    detail: Option<String>,
) -> Change {
    let written = frames.to_string();
    let runs: Vec<_> = written.split(',').collect();
    let plural = if frames.len() == 1 { "" } else { "s" };
    let mut text = format!("{}{plural} {}", subject.unit(), some_of(&runs, RUNS_SHOWN));
    if !fields.is_empty() {
        text = format!("{} in {text}", some_of(&fields, NAMES_SHOWN));
    }
    text.extend(detail.map(|detail| format!(" ({detail})")));
    Change {
        frames,
        fields,
        ..change(kind, subject.name(), &text)
    }
}

/// `Worse than the baseline in 2 ways, and better in 1`
pub fn headline(changes: &Changes) -> String {
    let mut headline = match changes.worse().count() {
        0 => "No worse than the baseline".to_owned(),
        worse => format!("Worse than the baseline in {}", count(worse, "way")),
    };
    let kinds = changes.changes.iter().map(|change| change.kind);
    if let better @ 1.. = kinds.filter(|&kind| kind >= Kind::Fixed).count() {
        headline += &format!(", and better in {}", count(better, "way"));
    }
    if changes.compared > 0 {
        headline += &format!(" ({} compared)", count(changes.compared, "check"));
    }
    headline
}

pub fn growth(field: &str, errors: [f32; 2]) -> String {
    let [before, now] = errors.map(|error| error_size(field, error));
    format!("{field} was {before} off, and is {now}")
}

pub fn listed(label: &str, names: &[&str]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{label}: {}.", some_of(names, NAMES_SHOWN)))
}
