//! From slips, the spectrum and the other side's own calls to a ranking of functions.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::probe::{Alteration, Function, Site, SiteKind, Switch, functions};
use asheron_results::{Confidence, Suspect};

use super::candidates::is_retail;
use super::cause::{FRAMES_TO_BE_SURE, Finding};
use super::fit::PARTIAL;
use super::study::At;
use super::survey::{Closeup, Spectrum, Way, is_decision};
use super::weigh::{Scales, Weighed};

const SUSPECTS: usize = 8;
/// What the spectrum and a differing call are worth, beside a slip that fits perfectly.
const SPECTRUM: f64 = 0.2;
const TESTIMONY: f64 = 0.9;

/// All that points at one function.
#[derive(Default)]
struct Dossier<'a> {
    slip: Option<&'a Weighed>,
    /// Its most suspicious site and way, and how suspicious.
    branch: Option<(&'static Site, Way, f64)>,
    /// The diverged frames in which it is the first whose calls or result differ.
    testimony: usize,
}

pub(super) struct Ranking<'a> {
    scales: &'a Scales<'a>,
    spectrum: &'a Spectrum<'a>,
    /// The likeliest first.
    functions: Vec<(&'static Function, Dossier<'a>)>,
}

impl Dossier<'_> {
    fn score(&self, diverged: usize) -> f64 {
        let slip = self.slip.map_or(0.0, Weighed::score);
        let is_clean = self.slip.is_some_and(Weighed::is_clean);
        let branch = self.branch.map_or(0.0, |branch| branch.2);
        let testimony = self.testimony as f64 / diverged as f64;
        // A slip that fits perfectly is no less likely for running in every frame.
        let branch = if is_clean {
            branch.max(0.8 * slip)
        } else {
            branch
        };
        slip + SPECTRUM * branch + TESTIMONY * testimony * (1.0 - slip)
    }
}

impl<'a> Ranking<'a> {
    pub fn new(
        scales: &'a Scales<'a>,
        spectrum: &'a Spectrum<'a>,
        weighed: &'a [Weighed],
        seeds: &[&Closeup],
        influential: &BTreeSet<usize>,
        diverged: &[At],
    ) -> Self {
        let mut dossiers: BTreeMap<usize, Dossier<'a>> = BTreeMap::new();
        for slip in weighed.iter().filter(|slip| slip.recall > 0.0) {
            let function = slip.candidate.switch.site.function();
            dossiers
                .entry(function.index)
                .or_default()
                .slip
                .get_or_insert(slip);
        }
        for hit in seeds
            .iter()
            .flat_map(|seed| &seed.hits)
            .filter(|hit| is_retail(hit.site))
        {
            // A branch that leads to one call is as suspicious as the callee, and says less.
            let of_kind = if matches!(hit.site.kind, SiteKind::Body(_)) {
                1.0
            } else {
                0.9
            };
            let of_influence = if influential.contains(&hit.site.index) {
                1.0
            } else {
                0.6
            };
            let dossier = dossiers.entry(hit.site.function().index).or_default();
            for way in Way::taken(hit) {
                let suspicion = spectrum.suspicion(way) * of_kind * of_influence;
                if dossier.branch.is_none_or(|best| suspicion > best.2) {
                    dossier.branch = Some((hit.site, way, suspicion));
                }
            }
        }
        for culprit in diverged
            .iter()
            .filter_map(|&at| scales.study.shot(at).culprit)
        {
            dossiers.entry(culprit.index).or_default().testimony += 1;
        }
        let name = |(index, dossier): (usize, Dossier<'a>)| (&functions()[index], dossier);
        let mut functions: Vec<_> = dossiers.into_iter().map(name).collect();
        let score = |dossier: &Dossier<'_>| dossier.score(diverged.len());
        functions.sort_by(|a, b| score(&b.1).total_cmp(&score(&a.1)));
        functions.truncate(SUSPECTS);
        Ranking {
            scales,
            spectrum,
            functions,
        }
    }

    /// The first suspect's slip, if that reproduces any frame.
    pub fn winner(&self) -> Option<&'a Weighed> {
        self.functions
            .first()?
            .1
            .slip
            .filter(|slip| slip.reproduced > 0)
    }

    pub fn likeliest_way(&self) -> Option<Way> {
        Some(self.functions.first()?.1.branch?.1)
    }

    pub fn into_finding(self, frames: Vec<At>) -> Option<Finding> {
        let study = self.scales.study;
        let reproduces = |target: &&Closeup| {
            frames.contains(&target.at)
                && self
                    .winner()
                    .is_none_or(|best| self.switch_in(best, target).is_some())
        };
        let error = |target: &Closeup| study.take(target.at).fit.metres;
        let examples = self.scales.targets.iter().filter(reproduces);
        let example = examples.rev().max_by(|a, b| error(a).total_cmp(&error(b)));
        let (confidence, why) = self.confidence();
        let suspect = |(function, dossier): &(&Function, Dossier<'_>)| {
            let mut suspect = Suspect::of(function, self.evidence(dossier));
            if let Some(slip) = dossier.slip.filter(|slip| slip.reproduced > 0) {
                let site = slip.candidate.switch.site;
                suspect.source = Some(format!("{}:{}", site.file(), site.line));
                suspect.switch = example.and_then(|example| self.switch_in(slip, example));
            }
            suspect
        };
        (!frames.is_empty()).then(|| Finding {
            fits: frames.iter().map(|&at| study.take(at).fit).collect(),
            example: example.map(|example| example.at),
            suspects: self.functions.iter().map(suspect).collect(),
            frames,
            confidence,
            why,
            missing: BTreeMap::new(),
        })
    }

    /// The form of a slip that reproduces a frame, if one does.
    fn switch_in(&self, slip: &Weighed, target: &Closeup) -> Option<Switch> {
        if self.scales.credit(slip.candidate, target.at) > PARTIAL {
            return Some(slip.candidate.switch);
        }
        let (credit, switch, _) = target.best_of(self.scales.study, slip.candidate.switch);
        (credit > PARTIAL).then_some(switch)
    }

    fn confidence(&self) -> (Confidence, String) {
        let has_testimony = self
            .functions
            .first()
            .is_some_and(|first| first.1.testimony > 0);
        let Some(best) = self.winner() else {
            return match has_testimony {
                true => (
                    Confidence::Likely,
                    "The other side's own calls show it.".to_owned(),
                ),
                false => (
                    Confidence::Guess,
                    "No single slip reproduces these frames, so this rests on what runs in them."
                        .to_owned(),
                ),
            };
        };
        if !best.is_clean() {
            let why = "A slip there reproduces these frames, but only as it acts at some visits: the true one is near it, or feeds it.";
            return (Confidence::Likely, why.to_owned());
        }
        let is_as_good = |slip: &&Weighed| slip.is_clean() && slip.recall >= best.recall;
        let slips = self.functions[1..].iter().filter_map(|other| other.1.slip);
        let why = match slips.filter(is_as_good).count() {
            0 => "One slip reproduces these frames and spoils none, and none elsewhere does."
                .to_owned(),
            rivals => format!(
                "One slip reproduces these frames and spoils none. A slip in {rivals} of the next suspects would look the same."
            ),
        };
        // Among thousands of slips, one may fit a frame or two by chance.
        let confidence = if best.reproduced >= FRAMES_TO_BE_SURE {
            Confidence::Sure
        } else {
            Confidence::Likely
        };
        (confidence, why)
    }

    fn evidence(&self, dossier: &Dossier<'_>) -> String {
        let mut sentences = Vec::new();
        if dossier.testimony > 0 {
            sentences.push(format!(
                "It is the first whose calls or result differ in {} of {} frames.",
                dossier.testimony, self.spectrum.diverged
            ));
        }
        let reproducing = dossier.slip.filter(|slip| slip.reproduced > 0);
        if let Some(slip) = reproducing {
            sentences.push(format!(
                "With {}{}, `physics` gives your state in {} of {} frames tried, and spoils {} of {} that agreed.",
                slip_in_words(&slip.candidate.switch),
                if slip.singly > 0 { " at some visits" } else { "" },
                slip.reproduced,
                self.scales.targets.len(),
                slip.spoiled.ceil(),
                slip.tried
            ));
        } else if let Some((site, way, _)) = dossier.branch {
            let (diverged, agreeing) = self.spectrum.counts(way);
            let what = match site.kind {
                SiteKind::Body(_) => "It runs".to_owned(),
                _ => format!("`{}` (line {}) goes this way", site.text, site.line),
            };
            sentences.push(format!(
                "{what} in {diverged} of {} diverged frames, and in {agreeing} of {} that agree.",
                self.spectrum.diverged,
                self.scales.survey.witnesses.len()
            ));
        }
        if let Some(slip) = dossier.slip.filter(|_| reproducing.is_none()) {
            let words = slip_in_words(&slip.candidate.switch);
            sentences.push(format!(
                "With {words}, `physics` comes nearer to your state."
            ));
        }
        sentences.join(" ")
    }
}

fn slip_in_words(
    Switch {
        site, alteration, ..
    }: &Switch,
) -> String {
    let text = site.text;
    match (site.kind, *alteration) {
        (SiteKind::Body(_), _) => "its body left out".to_owned(),
        (SiteKind::Result(_), _) => format!("its result {alteration}"),
        (SiteKind::Repeat, _) => format!("the loop over `{text}` ended after one pass"),
        (SiteKind::Logic, _) => format!("`&&` and `||` exchanged in `{text}`"),
        (SiteKind::Value(asheron_physics::probe::Domain::State), Alteration::Set(state)) => {
            let names = ["INVALID", "OK", "COLLIDED", "ADJUSTED", "SLID"];
            format!(
                "{} in place of `{text}`",
                names[state as usize % names.len()]
            )
        }
        (_, Alteration::Set(value)) if is_decision(site) => {
            format!("`{text}` taken as {}", value != 0.0)
        }
        // Without "one use", `X * X` with a factor of 1 would read as a wrong value of `X`.
        (SiteKind::Value(_) | SiteKind::Operand, _) => format!("one use of `{text}` {alteration}"),
        _ => format!("`{text}` {alteration}"),
    }
}
