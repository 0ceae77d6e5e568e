//! The status of each retail function.

use std::collections::{BTreeMap, BTreeSet};

use asheron_physics::probe::{Function, functions};
use asheron_physics::quirks::Quirk;
use asheron_results::{Confidence, FunctionCounts};
use asheron_scenario::Hex;

use crate::builds::Results;
use crate::model::{Card, Cell, Row, Status};

/// Where a published `physics` has its source.
pub const SOURCE_URL: &str = concat!(
    "https://docs.rs/asheron-physics/",
    env!("CARGO_PKG_VERSION"),
    "/src/asheron_physics/{file}.html#{line}"
);
/// Beside a sure cause's first suspect, so many may hold a slip that looks the same.
const RIVALS_OF_A_SURE_CAUSE: usize = 2;

/// What one build's results say of the functions.
pub struct Standings<'a> {
    exercise: FunctionCounts,
    charges: BTreeMap<Hex, Charge>,
    /// Those that the build says are its own, unless all are.
    layers: Option<Vec<&'a str>>,
    /// No cause is named for any frame that diverged.
    is_unblamed: bool,
    /// The functions of the quirks that were allowed.
    excused: BTreeSet<u32>,
}

/// What the causes hold against a function.
#[derive(Clone, Default)]
struct Charge {
    is_established: bool,
    frames: usize,
    causes: Vec<usize>,
}

impl<'a> Standings<'a> {
    pub fn new(results: &'a Results, cards: &[Card]) -> Self {
        let mut exercise = FunctionCounts::default();
        for diff in &results.diffs {
            exercise.add(&diff.functions);
        }
        let mut charges: BTreeMap<Hex, Charge> = BTreeMap::new();
        for (place, card) in cards.iter().enumerate() {
            let is_known = card.suspects.first().is_some_and(|it| it.quirk.is_some());
            let named = match card.confidence {
                Confidence::Sure => 1 + RIVALS_OF_A_SURE_CAUSE,
                _ => card.suspects.len(),
            };
            for (rank, suspect) in card.suspects.iter().take(named).enumerate() {
                let charge = charges.entry(suspect.address).or_default();
                charge.causes.push(place);
                if rank == 0 {
                    charge.is_established |= card.confidence == Confidence::Sure
                        || is_known && card.confidence != Confidence::Guess;
                    charge.frames += card.frames;
                }
            }
        }
        let declared = results.diffs.iter().filter_map(|diff| diff.layers.as_ref());
        let layers: Vec<&str> = declared.clone().flatten().map(String::as_str).collect();
        let allowed = results.diffs.iter().filter_map(|diff| diff.allowed());
        let allowed = allowed
            .flat_map(|names| names.split(','))
            .flat_map(str::parse::<Quirk>);
        Standings {
            is_unblamed: results.diffs.iter().all(|diff| diff.causes.is_empty()),
            excused: allowed.map(|quirk| quirk.description().address).collect(),
            exercise,
            charges,
            layers: (declared.count() > 0).then_some(layers),
        }
    }

    fn cell(&self, function: &Function) -> Cell {
        let runs = self.exercise.of(Hex(function.address));
        let charge = self.charges.get(&Hex(function.address));
        let charge = charge.cloned().unwrap_or_default();
        let is_own = |layers: &Vec<&str>| layers.contains(&&*function.layer);
        let (status, remark) = if !self.layers.as_ref().is_none_or(is_own) {
            (
                Status::NotExercised,
                Some("not in a layer of this build's own"),
            )
        } else if charge.is_established || charge.frames > 0 && runs.diverged_vectors > 0 {
            (Status::Diverges, None)
        } else if !charge.causes.is_empty() {
            (Status::Suspected, None)
        } else if runs.diverged_vectors > 0 {
            (
                Status::Suspected,
                Some("it, or what it calls, gets vectors wrong"),
            )
        } else if self.is_unblamed && runs.diverged_frames > 0 {
            (
                Status::Suspected,
                Some("ran in diverged frames whose cause is not known"),
            )
        } else if runs.agreeing_frames > 0 || runs.agreeing_vectors > 0 {
            let is_excused = self.excused.contains(&function.address);
            (
                Status::Conforms,
                is_excused.then_some("but for a difference that is allowed"),
            )
        } else if runs.diverged_frames > 0 {
            (
                Status::NotExercised,
                Some("ran only in frames that diverged"),
            )
        } else if runs.set_ups > 0 {
            (Status::Conforms, Some("ran only in set-ups"))
        } else {
            (
                Status::NotExercised,
                function.omitted.map(|_| "our transcription has no body"),
            )
        };
        Cell {
            status,
            was: None,
            frames: u64::from(runs.agreeing_frames) + u64::from(runs.diverged_frames),
            vectors: u64::from(runs.agreeing_vectors) + u64::from(runs.diverged_vectors),
            blamed: charge.frames,
            causes: charge.causes,
            remark,
        }
    }
}

/// `builds` has each build's standings, and those of its baseline. Rows get their evidence later.
pub fn rows(builds: &[(Standings<'_>, Option<Standings<'_>>)], source_url: &str) -> Vec<Row> {
    let row = |function: &'static Function| {
        let cell = |(now, before): &(Standings<'_>, Option<Standings<'_>>)| {
            let mut cell = now.cell(function);
            let was = before.as_ref().map(|before| before.cell(function).status);
            cell.was = was.filter(|&was| was != cell.status);
            cell
        };
        let file = function.file.trim_start_matches("physics/src/");
        let link = source_url.replace("{file}", file);
        Row {
            name: function.name,
            address: Hex(function.address),
            address_2015: function.address_2015.map(Hex),
            layer: &function.layer,
            summary: function.summary,
            source: &function.file,
            link: link.replace("{line}", &function.line.to_string()),
            evidence: "",
            builds: builds.iter().map(cell).collect(),
        }
    };
    functions().iter().map(row).collect()
}
