//! A build's causes and a hunt's findings, as a report shows them.

use asheron_physics::probe::function_at;
use asheron_physics::quirks::Quirk;
use asheron_results::hunt::{HuntResult, Status};
use asheron_results::picture::Picture;
use asheron_results::values::count;
use asheron_results::{Cause, DiffResult, Suspect};

use crate::model::Card;
use crate::words::extent;
use crate::{code, commands};

const SUSPECTS_SHOWN: usize = 5;

impl Card {
    /// Takes a picture, or the reason why there is none.
    pub(crate) fn new(mut cause: Cause, picture: Result<Picture, String>) -> Self {
        cause.suspects.truncate(SUSPECTS_SHOWN);
        // A known bug's lines are marked in its code, and may be several.
        for suspect in cause.suspects.iter_mut().filter(|it| it.quirk.is_some()) {
            suspect.source = function_at(suspect.address.0).map(|it| it.file.clone());
        }
        let first = cause.suspects.first();
        let quirk = first.and_then(|it| it.quirk.as_ref()?.parse().ok());
        let known = quirk.map(Quirk::description);
        let summary = first.and_then(|it| Some(function_at(it.address.0)?.summary));
        Card {
            title: (cause.headline.clone())
                .or(first.map(|it| it.function.clone()))
                .unwrap_or_default(),
            extent: String::new(),
            retail: known.map(|it| it.retail).or(summary),
            change: known.map(|it| it.change),
            symptom: known.map(|it| it.symptom),
            code: first.map(code::of_suspect).unwrap_or_default(),
            cause,
            commands: Vec::new(),
            no_picture: picture.as_ref().err().cloned(),
            picture: picture.ok(),
        }
    }

    fn is_about(&self, other: &Cause) -> bool {
        let firsts = self.cause.suspects.first().zip(other.suspects.first());
        let gist = |it: &Suspect| (it.address, it.function.clone(), it.quirk.clone());
        self.cause.headline == other.headline && firsts.is_some_and(|(a, b)| gist(a) == gist(b))
    }
}

/// The causes of one build's results, which have no check in common.
pub fn of_diffs(diffs: &[&DiffResult]) -> Vec<Card> {
    // Each with the results that it has a cause of.
    let mut cards: Vec<(Card, Vec<usize>)> = Vec::new();
    // By rank, so that each result's worst cause comes before any result's next.
    let most = diffs.iter().map(|diff| diff.causes.len()).max();
    for rank in 0..most.unwrap_or(0) {
        for (index, diff) in diffs.iter().enumerate() {
            let Some(cause) = diff.causes.get(rank) else {
                continue;
            };
            // Two causes of one result may be two mistakes in one function.
            let mut others = cards.iter_mut().filter(|(_, from)| !from.contains(&index));
            match others.find(|(card, _)| card.is_about(cause)) {
                Some((card, from)) => {
                    add_to(&mut card.cause, cause);
                    card.extent = extent(&card.cause);
                    from.push(index);
                }
                None => cards.push((of_cause(diff, rank), vec![index])),
            }
        }
    }
    cards.into_iter().map(|(card, _)| card).collect()
}

fn add_to(cause: &mut Cause, more: &Cause) {
    cause.frames += more.frames;
    cause.scenarios.extend_from_slice(&more.scenarios);
    let errors = cause.largest_error.into_iter().chain(more.largest_error);
    cause.largest_error = errors.reduce(f64::max);
}

fn of_cause(diff: &DiffResult, rank: usize) -> Card {
    let cause = &diff.causes[rank];
    let picture = diff.pictures.iter().find(|picture| picture.cause == rank);
    let why_none = match cause.example.scenario {
        Some(_) => {
            "The result has no picture of this cause. The first command draws one, given --html FILE."
        }
        None => "This cause shows in vectors or in a capture's rules, which have no picture.",
    };
    Card {
        extent: extent(cause),
        commands: commands::of_cause(diff, cause, diff.folder.as_deref()),
        ..Card::new(cause.clone(), picture.cloned().ok_or(why_none.into()))
    }
}

/// A finding whose cause is among `cards` joins it. Those that are no fault become `notes`.
pub fn add_findings(hunt: &HuntResult, cards: &mut Vec<Card>, notes: &mut Vec<String>) {
    for finding in &hunt.findings {
        let (kind, story) = (finding.kind, finding.story());
        let excuse = match finding.status {
            Status::New | Status::Baseline => None,
            Status::Allowed => Some("A difference that you allow does the same."),
            Status::Known => Some("Retail does the same."),
            Status::Fixed => Some("That is fixed."),
        };
        if let Some(excuse) = excuse {
            notes.push(format!("A hunt found {kind}. {story} {excuse}"));
            continue;
        }
        let cause = finding.cause();
        let explain = commands::of_finding(finding);
        if let Some(card) = cards.iter_mut().find(|card| card.is_about(&cause)) {
            card.cause.why += &format!(" A hunt found it too ({kind}). {story}");
            card.commands.extend(explain);
            continue;
        }
        let why_none = format!(
            "There is no picture, which needs the build's trace in the hunt's folder. The scenario is {}.",
            finding.scenario.display()
        );
        let mut card = Card::new(cause, finding.picture.clone().ok_or(why_none));
        if card.title.is_empty() {
            card.title = kind.to_string();
        }
        let cases = count(finding.hits, "case");
        card.extent = format!("a hunt's finding ({kind}), in {cases}");
        card.commands.extend(explain);
        cards.push(card);
    }
}
