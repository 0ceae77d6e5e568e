//! A score's functions, and the words for it.

use asheron_physics::probe::functions;
use asheron_results::{DiffResult, Score, Share, layer_of};

use crate::builds::BuildResults;
use crate::cards;
use crate::functions::Statuses;

/// That of all a build's results. `None` if one of them has none.
pub(crate) fn of_build(results: &BuildResults<'_>, statuses: &Statuses) -> Option<Score> {
    let scores: Option<Vec<_>> = results.diffs.iter().map(|it| it.score.clone()).collect();
    let mut score = scores?.into_iter().reduce(|all, more| all.and(&more))?;
    if statuses.has_sites {
        for layer in &mut score.layers {
            let own = functions().iter().filter(|it| layer_of(it) == layer.layer);
            let share = |it| Share {
                part: statuses.conforms(it).into(),
                of: 1,
            };
            // One that has no body here can never be shown to conform.
            layer.functions = Some(own.filter(|it| it.omitted.is_none()).map(share).sum());
        }
        score.functions = Some(score.layers.iter().filter_map(|it| it.functions).sum());
    }
    Some(score)
}

/// Counts the functions that conform into a result's score.
pub fn complete_score(result: &mut DiffResult) {
    let results = BuildResults::of_diff(result);
    let statuses = Statuses::new(&results, &cards::of_diffs(&results.diffs));
    result.score = of_build(&results, &statuses);
}

/// `Score 71.32%, up 3.10 since the last run`
pub(crate) fn headline(score: &Score, earlier: Option<&Score>, since: &str) -> String {
    let change = match earlier.map(|it| score.percent - it.percent) {
        None => String::new(),
        Some(0.0) => format!(", the same as in {since}"),
        Some(change) => {
            // With as many decimals as it takes to see it.
            let decimals = (1.0 - libm::log10(change.abs()).floor()).clamp(2.0, 9.0) as usize;
            let way = if change > 0.0 { "up" } else { "down" };
            format!(", {way} {:.decimals$} since {since}", change.abs())
        }
    };
    format!(
        "Score {:.2}%{change}",
        (score.percent * 100.0).floor() / 100.0
    )
}

/// `1,204 of 1,310 (91%), +12`
pub(crate) fn share(now: Option<Share>, earlier: Option<Share>) -> String {
    let Some(now) = now.filter(|it| it.of > 0) else {
        return "-".to_owned();
    };
    let change = match earlier.map(|it| now.part as i64 - it.part as i64) {
        None | Some(0) => String::new(),
        Some(change) => format!(", {change:+}"),
    };
    format!("{now} ({}%){change}", 100 * now.part / now.of)
}

/// A row for each layer and one for all: its name, its frames and its functions.
pub(crate) fn rows(score: &Score, earlier: Option<&Score>) -> Vec<[String; 3]> {
    let columns = |score: &Score| {
        let layers = score
            .layers
            .iter()
            .map(|it| (it.layer.to_string(), it.frames, it.functions));
        Vec::from_iter(layers.chain([("all".to_owned(), score.frames, score.functions)]))
    };
    let earlier = earlier.map(columns).unwrap_or_default();
    let row = |(name, frames, functions): (String, Share, Option<Share>)| {
        let then = earlier.iter().find(|it| it.0 == name);
        let frames = share(Some(frames), then.map(|it| it.1));
        let functions = share(functions, then.and_then(|it| it.2));
        [name, frames, functions]
    };
    columns(score).into_iter().map(row).collect()
}

pub(crate) const HEADINGS: [&str; 3] = ["Layer", "Frames that agree", "Functions shown to conform"];
