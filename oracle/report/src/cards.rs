//! A build's causes, as a report shows them.

use asheron_physics::probe::function_at;
use asheron_physics::quirks::Quirk;
use asheron_results::{Confidence, Example, Subject, Suspect};

use crate::causes::extent;
use crate::model::Card;
use crate::saved::{SavedCause, SavedDiff};

const SUSPECTS_SHOWN: usize = 5;

/// The causes of one build's results, which have no check in common.
pub fn of_diffs(diffs: &[SavedDiff]) -> Vec<Card> {
    let mut groups: Vec<Vec<(&SavedDiff, usize)>> = Vec::new();
    // By rank, so that each result's worst cause comes before any result's next.
    let most = diffs.iter().map(|diff| diff.causes.len()).max();
    for place in 0..most.unwrap_or(0) {
        for diff in diffs.iter().filter(|diff| place < diff.causes.len()) {
            // Two causes of one result may be two slips in one function.
            let is_twin = |group: &&mut Vec<(&SavedDiff, usize)>| {
                let (first, its_place) = group[0];
                is_same(
                    &first.causes[its_place].suspects[0],
                    &diff.causes[place].suspects[0],
                ) && group.iter().all(|&(other, _)| !std::ptr::eq(other, diff))
            };
            let twin = (diffs.len() > 1).then(|| groups.iter_mut().find(is_twin));
            match twin.flatten() {
                Some(group) => group.push((diff, place)),
                None => groups.push(vec![(diff, place)]),
            }
        }
    }
    groups.iter().map(|group| of_group(group)).collect()
}

pub fn is_same(a: &Suspect, b: &Suspect) -> bool {
    (a.address, &a.quirk) == (b.address, &b.quirk)
}

fn of_group(group: &[(&SavedDiff, usize)]) -> Card {
    let (diff, place) = group[0];
    let cause = &diff.causes[place];
    let all = || group.iter().map(|&(diff, place)| &diff.causes[place]);
    let frames = all().map(|it| it.frames as usize).sum();
    let scenarios = all().map(|it| it.scenarios.len()).sum();
    let largest = all().filter_map(|it| it.largest_error).reduce(f64::max);
    let exhibit = diff.exhibits.iter().find(|exhibit| exhibit.cause == place);
    let no_exhibit = match cause.example.scenario {
        Some(_) => {
            "The result has no picture of this cause. The first command draws one, given --html FILE."
        }
        None => "This cause shows in vectors or in a capture's rules, which have no picture.",
    };
    Card {
        extent: extent(frames, scenarios, largest, &cause.fields),
        frames,
        commands: commands(diff, cause),
        exhibit: exhibit.cloned(),
        no_exhibit: exhibit.is_none().then(|| no_exhibit.to_owned()),
        ..Card::of(&cause.suspects, cause.confidence, &cause.why)
    }
}

impl Card {
    /// All that the suspects alone tell.
    pub fn of(suspects: &[Suspect], confidence: Confidence, why: &str) -> Self {
        let first = suspects.first();
        let quirk = first.and_then(|it| it.quirk.as_ref()?.parse().ok());
        let known = quirk.map(Quirk::description);
        let summary = first.and_then(|it| Some(function_at(it.address.0)?.summary));
        let mut suspects: Vec<_> = suspects.iter().take(SUSPECTS_SHOWN).cloned().collect();
        // A known bug is at no certain line, and the function's row has the link.
        for suspect in suspects.iter_mut().filter(|it| it.quirk.is_some()) {
            suspect.source = function_at(suspect.address.0).map(|it| it.file.clone());
        }
        Card {
            title: first.map(|it| it.function.clone()).unwrap_or_default(),
            extent: String::new(),
            frames: 0,
            confidence,
            why: why.to_owned(),
            retail: (known.map(|it| it.retail).or(summary)).map(str::to_owned),
            change: known.map(|it| it.change.to_owned()),
            symptom: known.map(|it| it.symptom.to_owned()),
            suspects,
            commands: Vec::new(),
            exhibit: None,
            no_exhibit: None,
        }
    }
}

fn commands(diff: &SavedDiff, cause: &SavedCause) -> Vec<String> {
    let Example { input, frame, .. } = &cause.example;
    let checks = diff.inputs.iter().find(|it| it.name == *input);
    let checks = checks.map_or(&[][..], |input| &input.checks);
    let is_bundled = input.starts_with("bundled:");
    let path = as_argument(input);
    let options = diff.options.iter().map(String::as_str);
    let Some(scenario) = &cause.example.scenario else {
        let what = match checks.first().map(|check| &check.subject) {
            Some(Subject::Vectors { address, .. }) if is_bundled => {
                vec!["--function".to_owned(), address.to_string()]
            }
            _ => vec![path],
        };
        return vec![command(
            "diff",
            what.iter().map(String::as_str).chain(options),
        )];
    };

    let mut frame = frame.to_string();
    let mut words = vec![if is_bundled { scenario } else { &*path }];
    match checks.first().map(|check| &check.subject) {
        // Each record is a scenario of one frame, with its number at the end of its name.
        Some(Subject::Capture { .. }) => frame = scenario.rsplit(' ').take(1).collect(),
        _ if checks.len() > 1 => words.extend(["--scenario", scenario]),
        _ => {}
    }
    words.extend(["--frame", &frame]);
    words.extend(options);
    let shrink = words.iter().copied().chain(["-o", "cases"]);
    vec![
        command("explain", words.iter().copied()),
        command("shrink", shrink),
    ]
}

/// A path that cannot be taken for an option.
pub fn as_argument(path: &str) -> String {
    match path.starts_with('-') && path != "-" {
        true => format!("./{path}"),
        false => path.to_owned(),
    }
}

pub fn command<'a>(verb: &'a str, words: impl IntoIterator<Item = &'a str>) -> String {
    shell_words::join(["oracle", verb].into_iter().chain(words))
}
