//! From findings to causes: one for each bug, each with a confidence.

use std::collections::{BTreeMap, BTreeSet};

use asheron_results::{Confidence, ObjectKey, Suspect};
use itertools::Itertools;

use super::confidence::{LIKELY_GAIN, confidence};
use super::finding::Finding;
use super::fit::Fit;
use super::hypothesis::Change;
use super::study::{At, Study};
use super::words;

const MAX_SUSPECTS: usize = 8;
/// Suspects are listed up to so many nats behind a mistake, and behind anything better known.
const LISTED: [f32; 2] = [10.0, 3.0];
const MAX_GUESSES: usize = 5;
/// A function that holds one bug is so many times likelier to be behind other frames too.
const SAME_FUNCTION: f32 = 100.0;
/// A port that lacks so many features is young.
pub(super) const YOUNG: usize = 3;
/// Mutations that are further apart may be two bugs.
const NEAR_LINES: u32 = 8;

/// A cause, with its frames still those of a study.
pub(super) struct Conclusion {
    /// `None` for what is no change to `physics`.
    pub change: Option<Change>,
    pub frames: BTreeMap<At, Fit>,
    pub example: At,
    pub headline: Option<String>,
    pub suspects: Vec<Suspect>,
    pub confidence: Confidence,
    pub why: String,
    pub advice: String,
    pub missing: BTreeMap<usize, Vec<ObjectKey>>,
}

pub(super) fn conclude(
    study: &Study<'_>,
    mut findings: Vec<Finding>,
    has_asked: bool,
) -> Vec<Conclusion> {
    let open = study.open_frames().collect();
    prefer_few_functions(&mut findings);
    // What breaks most of the frames that are right is no cause at all.
    findings.retain(|it| !it.were_rivals_sought || 2 * it.evidence().broken <= it.evidence().tried);
    let mut joined: Vec<(Finding, usize)> = Vec::new();
    for mut finding in findings {
        let is_its =
            |it: &&mut (Finding, usize)| is_part_of(&it.0, &finding) || is_left_by(&it.0, &finding);
        let Some((whole, more)) = joined.iter_mut().find(is_its) else {
            joined.push((finding, 0));
            continue;
        };
        let strength = |it: &Finding| (confidence(it, &open), it.evidence().diverged);
        if is_part_of(whole, &finding) && strength(&finding) > strength(whole) {
            std::mem::swap(whole, &mut finding);
        }
        for (at, fit) in finding.frames {
            whole.frames.entry(at).or_insert(fit);
        }
        whole.near_misses.extend(finding.near_misses);
        whole.missing.extend(finding.missing);
        *more = whole.frames.len() - whole.evidence().diverged;
    }
    // What a young port has instead of retail's code is no mistake in it.
    let lacking = joined.iter().filter(|it| !it.0.were_rivals_sought).count();
    let describe = |(finding, more): (Finding, usize)| {
        let is_chance = lacking >= YOUNG
            && finding.were_rivals_sought
            && !matches!(finding.change(), Change::Lacking(_));
        let confidence = if is_chance {
            Confidence::Guess
        } else {
            confidence(&finding, &open)
        };
        describe(finding, confidence, more, has_asked)
    };
    let (mut all, mut guesses): (Vec<_>, Vec<_>) = joined
        .into_iter()
        .map(describe)
        .partition(|it| it.confidence > Confidence::Guess);
    guesses.sort_by_key(|it| std::cmp::Reverse(it.frames.len()));
    all.extend(guesses.into_iter().take(MAX_GUESSES));
    all
}

fn is_a_mistake(change: &Change) -> bool {
    matches!(change, Change::Mutation(_) | Change::Sometimes(_))
}

/// A missing block or a moved statement takes several mutations to mimic. So where suspects are
/// close, the function that is also suspected of other frames goes first.
fn prefer_few_functions(findings: &mut [Finding]) {
    let odds = |finding: &Finding| -> BTreeMap<Option<usize>, f32> {
        let places = finding.accounts.iter().map(|it| it.change.place());
        let counts = is_a_mistake(finding.change()) && finding.gain >= LIKELY_GAIN[0];
        places.zip(finding.shares()).filter(|_| counts).collect()
    };
    let all = findings.iter().map(odds).collect_vec();
    for (own, finding) in findings
        .iter_mut()
        .enumerate()
        .filter(|it| is_a_mistake(it.1.change()))
    {
        for account in finding
            .accounts
            .iter_mut()
            .filter(|it| is_a_mistake(&it.change))
        {
            let others = all.iter().enumerate().filter(|it| it.0 != own);
            let elsewhere: f32 = others
                .filter_map(|it| it.1.get(&account.change.place()))
                .sum();
            account.behind -= libm::log1pf(SAME_FUNCTION * elsewhere.min(1.0));
        }
        finding
            .accounts
            .sort_by(|a, b| a.behind.total_cmp(&b.behind));
    }
}

/// The mutations that were found in one function are parts of one mistake, unless each is sure by itself.
fn is_part_of(a: &Finding, b: &Finding) -> bool {
    match (a.change(), b.change()) {
        (Change::Missing(_, first), Change::Missing(_, second)) => first == second,
        (Change::Input(first, ..), Change::Input(second, ..)) => first.verb == second.verb,
        (first, second) if is_a_mistake(first) && is_a_mistake(second) => {
            let lines = first
                .switch()
                .zip(second.switch())
                .map(|(a, b)| a.site.line.abs_diff(b.site.line));
            let are_apart = lines > Some(NEAR_LINES)
                && a.evidence().stands_alone()
                && b.evidence().stands_alone();
            first.place() == second.place() && !are_apart
        }
        _ => false,
    }
}

/// A change that is nearly right leaves small errors, which some other change will fit.
fn is_left_by(a: &Finding, b: &Finding) -> bool {
    let left = b.frames.keys().filter(|at| a.near_misses.contains(at));
    let is_known = matches!(b.change(), Change::Quirk(_) | Change::Lacking(_));
    !is_known && !b.evidence().stands_alone() && 10 * left.count() >= 7 * b.frames.len()
}

/// `more` of its frames came from other findings.
fn describe(finding: Finding, confidence: Confidence, more: usize, has_asked: bool) -> Conclusion {
    let first = &finding.accounts[0];
    let mut suspects = finding
        .accounts
        .iter()
        .take_while(|it| {
            it.behind
                < first.behind
                    + if is_a_mistake(&first.change) {
                        LISTED[0]
                    } else {
                        LISTED[1]
                    }
        })
        .take(MAX_SUSPECTS)
        .map(|it| it.suspect.clone())
        .collect_vec();
    let objects: BTreeSet<ObjectKey> = finding.missing.values().flatten().copied().collect();
    suspects[0].missing_objects = objects.into_iter().collect();
    Conclusion {
        headline: words::headline(&first.change),
        why: words::why(&finding, more),
        advice: words::advice(first, confidence, has_asked),
        change: Some(first.change.clone()),
        suspects,
        confidence,
        frames: finding.frames,
        example: finding.example,
        missing: finding.missing,
    }
}
