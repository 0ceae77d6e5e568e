//! From mutations, the spectrum and the other side's own calls to a ranking of functions.

use std::collections::{BTreeMap, BTreeSet};

use asheron_formats::TRANSITION_STATES;
use asheron_physics::probe::{Alteration, Domain, Function, Site, SiteKind, Switch, functions};
use asheron_results::{Confidence, Suspect};

use super::cause::{FRAMES_TO_BE_SURE, Hypothesis};
use super::fit::PARTIAL;
use super::study::At;
use super::survey::{FrameDetail, Spectrum, Way, is_decision};
use super::weigh::{Scorer, Weighed};

const SUSPECTS: usize = 8;
/// What the spectrum and a differing call are worth, beside a mutation that fits perfectly.
const SPECTRUM: f64 = 0.2;
const REPORTED_CALLS: f64 = 0.9;

/// All that points at one function.
#[derive(Default)]
struct Score<'a> {
    mutation: Option<&'a Weighed>,
    /// Its most suspicious site and way, and how suspicious.
    branch: Option<(&'static Site, Way, f64)>,
    /// The diverged frames in which it is the first whose calls or result differ.
    reports: usize,
}

pub(super) struct Ranking<'a> {
    scorer: &'a Scorer<'a>,
    spectrum: &'a Spectrum<'a>,
    /// The likeliest first.
    functions: Vec<(&'static Function, Score<'a>)>,
}

impl<'a> Score<'a> {
    /// Its mutation, if that reproduces any frame.
    fn reproducing(&self) -> Option<&'a Weighed> {
        self.mutation.filter(|mutation| mutation.reproduced > 0)
    }

    fn score(&self, diverged: usize) -> f64 {
        let mutation = self.mutation.map_or(0.0, Weighed::score);
        let mut branch = self.branch.map_or(0.0, |branch| branch.2);
        let reports = self.reports as f64 / diverged as f64;
        // A mutation that fits perfectly is no less likely for running in every frame.
        if self.mutation.is_some_and(Weighed::is_clean) {
            branch = branch.max(0.8 * mutation);
        }
        mutation + SPECTRUM * branch + REPORTED_CALLS * reports * (1.0 - mutation)
    }
}

impl<'a> Ranking<'a> {
    pub fn new(
        scorer: &'a Scorer<'a>,
        spectrum: &'a Spectrum<'a>,
        weighed: &'a [Weighed],
        seeds: &[&FrameDetail],
        influential: &BTreeSet<usize>,
        diverged: &[At],
    ) -> Self {
        let mut scores: BTreeMap<usize, Score<'a>> = BTreeMap::new();
        for mutation in weighed.iter().filter(|mutation| mutation.recall > 0.0) {
            let function = mutation.candidate.switch.site.function();
            let score = scores.entry(function.index).or_default();
            score.mutation.get_or_insert(mutation);
        }
        for hit in seeds.iter().flat_map(|seed| seed.retail_hits()) {
            // A branch that leads to one call is as suspicious as the callee, and says less.
            let is_a_body = matches!(hit.site.kind, SiteKind::Body(_));
            let of_kind = if is_a_body { 1.0 } else { 0.9 };
            let matters = influential.contains(&hit.site.index);
            let of_influence = if matters { 1.0 } else { 0.6 };
            let score = scores.entry(hit.site.function().index).or_default();
            for way in Way::taken(hit) {
                let suspicion = spectrum.suspicion(way) * of_kind * of_influence;
                if score.branch.is_none_or(|best| suspicion > best.2) {
                    score.branch = Some((hit.site, way, suspicion));
                }
            }
        }
        let culprit = |&at: &At| scorer.study.frame(at).culprit;
        for culprit in diverged.iter().filter_map(culprit) {
            scores.entry(culprit.index).or_default().reports += 1;
        }
        let name = |(index, score): (usize, Score<'a>)| (&functions()[index], score);
        let mut functions: Vec<_> = scores.into_iter().map(name).collect();
        let score = |score: &Score<'_>| score.score(diverged.len());
        functions.sort_by(|a, b| score(&b.1).total_cmp(&score(&a.1)));
        functions.truncate(SUSPECTS);
        Ranking {
            scorer,
            spectrum,
            functions,
        }
    }

    /// The first suspect's mutation, if that reproduces any frame.
    pub fn winner(&self) -> Option<&'a Weighed> {
        self.functions.first()?.1.reproducing()
    }

    pub fn likeliest_way(&self) -> Option<Way> {
        Some(self.functions.first()?.1.branch?.1)
    }

    pub fn into_hypothesis(self, frames: Vec<At>) -> Option<Hypothesis> {
        let study = self.scorer.study;
        let reproduces = |target: &&FrameDetail| {
            let fits = |best| self.switch_in(best, target).is_some();
            frames.contains(&target.at) && self.winner().is_none_or(fits)
        };
        let error = |target: &FrameDetail| study.result(target.at).fit.metres;
        let examples = self.scorer.targets.iter().filter(reproduces);
        let example = examples.rev().max_by(|a, b| error(a).total_cmp(&error(b)));
        let (confidence, why) = self.confidence();
        let suspect = |(function, score): &(&Function, Score<'_>)| {
            let mut suspect = Suspect::of(function, self.evidence(score));
            if let Some(mutation) = score.reproducing() {
                suspect = suspect.at(mutation.candidate.switch.site);
                let switch = example.and_then(|example| self.switch_in(mutation, example));
                (suspect.patch, suspect.reproduces) = (switch.map(Into::into), switch.is_some());
            }
            suspect
        };
        (!frames.is_empty()).then(|| Hypothesis {
            fits: frames.iter().map(|&at| study.result(at).fit).collect(),
            example: example.map(|example| example.at),
            suspects: self.functions.iter().map(suspect).collect(),
            frames,
            confidence,
            why,
            missing: BTreeMap::new(),
        })
    }

    /// The form of a mutation that reproduces a frame, if one does.
    fn switch_in(&self, mutation: &Weighed, target: &FrameDetail) -> Option<Switch> {
        if self.scorer.credit(mutation.candidate, target.at) > PARTIAL {
            return Some(mutation.candidate.switch);
        }
        let (credit, switch, _) = target.best_of(self.scorer.study, mutation.candidate.switch);
        (credit > PARTIAL).then_some(switch)
    }

    fn confidence(&self) -> (Confidence, String) {
        let Some(best) = self.winner() else {
            if self.functions.first().is_some_and(|it| it.1.reports > 0) {
                let why = "The other side's own calls show it.";
                return (Confidence::Likely, why.to_owned());
            }
            let why = "No single slip reproduces these frames, so this rests on what runs in them.";
            return (Confidence::Guess, why.to_owned());
        };
        if !best.is_clean() {
            let why = "A slip there reproduces these frames, but only as it acts at some visits: the true one is near it, or feeds it.";
            return (Confidence::Likely, why.to_owned());
        }
        let is_as_good =
            |mutation: &&Weighed| mutation.is_clean() && mutation.recall >= best.recall;
        let mutations = self.functions[1..].iter().filter_map(|it| it.1.mutation);
        let why = match mutations.filter(is_as_good).count() {
            0 => "One slip reproduces these frames and spoils none, and none elsewhere does."
                .to_owned(),
            rivals => format!(
                "One slip reproduces these frames and spoils none. A slip in {rivals} of the next suspects would look the same."
            ),
        };
        // Among thousands of mutations, one may fit a frame or two by chance.
        match best.reproduced >= FRAMES_TO_BE_SURE {
            true => (Confidence::Sure, why),
            false => (Confidence::Likely, why),
        }
    }

    fn evidence(&self, score: &Score<'_>) -> String {
        let mut sentences = Vec::new();
        if score.reports > 0 {
            sentences.push(format!(
                "It is the first whose calls or result differ in {} of {} frames.",
                score.reports, self.spectrum.diverged
            ));
        }
        let reproducing = score.reproducing();
        if let Some(mutation) = reproducing {
            sentences.push(format!(
                "With {}{}, `physics` gives your state in {} of {} frames tried, and spoils {} of {} that agreed.",
                mutation_in_words(&mutation.candidate.switch),
                if mutation.singly > 0 { " at some visits" } else { "" },
                mutation.reproduced,
                self.scorer.targets.len(),
                mutation.broken.ceil(),
                mutation.tried
            ));
        } else if let Some((site, way, _)) = score.branch {
            let (diverged, agreeing) = self.spectrum.counts(way);
            let what = match site.kind {
                SiteKind::Body(_) => "It runs".to_owned(),
                _ => format!("`{}` (line {}) goes this way", site.text, site.line),
            };
            sentences.push(format!(
                "{what} in {diverged} of {} diverged frames, and in {agreeing} of {} that agree.",
                self.spectrum.diverged,
                self.scorer.survey.passing.len()
            ));
        }
        if let Some(mutation) = score.mutation.filter(|_| reproducing.is_none()) {
            let words = mutation_in_words(&mutation.candidate.switch);
            sentences.push(format!(
                "With {words}, `physics` comes nearer to your state."
            ));
        }
        sentences.join(" ")
    }
}

fn mutation_in_words(switch: &Switch) -> String {
    let (site, alteration, text) = (switch.site, switch.alteration, switch.site.text);
    match (site.kind, alteration) {
        (SiteKind::Body(_), _) => "its body left out".to_owned(),
        (SiteKind::Result(_), _) => format!("its result {alteration}"),
        (SiteKind::Repeat, _) => format!("the loop over `{text}` ended after one pass"),
        (SiteKind::Logic, _) => format!("`&&` and `||` exchanged in `{text}`"),
        (SiteKind::Value(Domain::State), Alteration::Set(state)) => {
            let name = TRANSITION_STATES[state as usize % TRANSITION_STATES.len()];
            format!("{name} in place of `{text}`")
        }
        (_, Alteration::Set(value)) if is_decision(site) => {
            format!("`{text}` taken as {}", value != 0.0)
        }
        // Without "one use", `X * X` with a factor of 1 would read as a wrong value of `X`.
        (SiteKind::Value(_) | SiteKind::Operand, _) => format!("one use of `{text}` {alteration}"),
        _ => format!("`{text}` {alteration}"),
    }
}
