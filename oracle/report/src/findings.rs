//! A hunt's findings, as causes of a report.

use std::path::Path;

use asheron_analysis::picture;
use asheron_engine::compare::{Options, Playback};
use asheron_formats::{Library, Source};
use asheron_results::hunt::{Finding, Report, Standing};
use asheron_results::picture::Picture;
use asheron_results::values::count;
use asheron_results::{Confidence, Suspect};
use serde::Deserialize;

use crate::cards::{as_argument, command, is_same};
use crate::model::Card;

/// Each is played again for its picture.
const MAX_PICTURES: usize = 24;

pub fn effort(hunt: &Report) -> String {
    let cases = count(hunt.total.cases as usize, "case");
    format!("A hunt of {cases} tested {}", hunt.tested)
}

/// A finding whose cause is among `cards` joins it. Those that are no fault become `notes`.
pub fn add(folder: &Path, hunt: &Report, cards: &mut Vec<Card>, notes: &mut Vec<String>) {
    for (place, finding) in hunt.findings.iter().enumerate() {
        let (kind, what) = (finding.kind, &finding.what);
        let story = format!("From frame {}, {what}.", finding.frame);
        let excuse = match finding.standing {
            Standing::New | Standing::Baseline => None,
            Standing::Allowed => Some("An allowed quirk does the same."),
            Standing::Known => Some("Retail does the same."),
            Standing::Fixed => Some("That is fixed."),
        };
        if let Some(excuse) = excuse {
            notes.push(format!("A hunt found {kind}. {story} {excuse}"));
            continue;
        }
        let suspects = finding.suspects.iter().map(Suspect::deserialize);
        let suspects: Vec<Suspect> = suspects.flatten().collect();
        let trace = finding.trace.as_ref().map(|it| it.to_string_lossy());
        let explain = trace.map(|path| command("explain", [&*as_argument(&path)]));
        let is_twin = |card: &&mut Card| {
            (card.suspects.first().zip(suspects.first())).is_some_and(|(a, b)| is_same(a, b))
        };
        if let Some(card) = cards.iter_mut().find(is_twin) {
            card.why += &format!(" A hunt found it too ({kind}). {story}");
            card.commands.extend(explain);
            continue;
        }
        let confidence = match suspects.first() {
            Some(first) if first.quirk.is_some() => Confidence::Likely,
            _ => Confidence::Guess,
        };
        let mut card = Card::of(&suspects, confidence, &story);
        if card.title.is_empty() {
            card.title = kind.to_string();
        }
        card.extent = format!(
            "a hunt's finding ({kind}), in {}",
            count(finding.hits as usize, "case")
        );
        card.commands.extend(explain);
        if place < MAX_PICTURES {
            card.exhibit = picture(folder, finding, suspects.first());
        }
        card.no_exhibit = card.exhibit.is_none().then(|| {
            format!(
                "There is no picture, which needs the build's trace in the hunt's folder. The scenario is {}.",
                finding.scenario.display()
            )
        });
        cards.push(card);
    }
}

/// The trace is sought beside the hunt's result, and then where the hunt wrote it.
fn picture(folder: &Path, finding: &Finding, suspect: Option<&Suspect>) -> Option<Picture> {
    let written = finding.trace.as_ref()?;
    let name = written.to_str()?.rsplit(['/', '\\']).next()?;
    let mut places = [folder.join(name), written.clone()].into_iter();
    let source = Source::Disk(places.find(|path| path.is_file())?);
    let playback = Playback::find(&source, &Library::default(), |it| Ok(Some(it))).ok()??;
    let options = Options::default();
    let frame = playback.first_divergence(&options).ok()??.frame;
    picture::of_frame(&playback, frame, suspect, &options).ok()?
}
