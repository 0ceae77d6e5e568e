//! The status of each retail function.

use std::collections::{BTreeMap, BTreeSet};

use asheron_formats::Layer;
use asheron_physics::probe::{Function, functions};
use asheron_physics::quirks::Quirk;
use asheron_results::{Confidence, DiffResult, FunctionCounts};
use asheron_scenario::Hex;

use crate::builds::BuildResults;
use crate::model::{Card, Cell, Row, Status};
use crate::{cards, code};

/// Where the page itself shows a function's source.
pub const SOURCE_URL: &str = "#function={address}";

/// The strongest evidence for each function. To measure it takes longer than all the rest of a
/// report, so it is stored, and a test holds it to `oracle functions`.
const EVIDENCE: &str = include_str!("evidence.txt");

/// Beside a sure cause's first suspect, so many may hold a mistake that looks the same.
const RIVALS_OF_A_SURE_CAUSE: usize = 2;

const NOT_COUNTED: &str =
    "the result does not say whether its work mattered: run `oracle diff` again, with blame";

/// What one build's results say of the functions.
#[derive(Default)]
pub struct Statuses {
    counts: FunctionCounts,
    blamed: BTreeMap<Hex, Blamed>,
    /// Those that the build says are its own, unless all are.
    layers: Option<Vec<String>>,
    /// Those that ran in diverged frames of a result which points at no function, as with --no-blame.
    unplaced: BTreeSet<Hex>,
    /// Those that a cause lists, however far down.
    listed: BTreeSet<Hex>,
    /// Those that ran in diverged frames of a result that counts no sites, and leaves some unexplained.
    doubted: BTreeSet<Hex>,
    /// Whether any result counts sites.
    pub has_sites: bool,
    /// The functions of the quirks that were allowed, and of the causes that were accepted.
    excused: BTreeSet<u32>,
}

/// What the causes hold against a function.
#[derive(Clone, Default)]
struct Blamed {
    is_established: bool,
    frames: usize,
    causes: Vec<usize>,
}

impl Statuses {
    pub fn new(results: &BuildResults<'_>, cards: &[Card]) -> Self {
        let mut all = Statuses::default();
        for diff in &results.diffs {
            all.counts.add(&diff.functions);
            if diff.causes.is_empty() && !diff.functions.iter().any(|(_, runs)| runs.in_doubt) {
                all.unplaced.extend(in_diverged_frames(diff));
            }
            let has_sites = diff.functions.iter().any(|(_, runs)| runs.sites > 0);
            all.has_sites |= has_sites;
            if !has_sites && diff.unexplained > 0 {
                all.doubted.extend(in_diverged_frames(diff));
            }
            (all.excused).extend(diff.allowed.iter().map(|it| it.description().address));
            let accepted = diff.accepted.iter().filter(|it| it.frames > 0);
            all.excused.extend(accepted.map(|it| it.entry.address.0));
            if let Some(layers) = &diff.layers {
                (all.layers.get_or_insert_default()).extend(layers.iter().map(Layer::to_string));
            }
        }
        let of_diffs = results.diffs.iter().flat_map(|diff| &diff.causes);
        let findings = results.findings().filter(|finding| finding.is_open());
        let causes = of_diffs.chain(findings.flat_map(|finding| &finding.causes));
        all.listed = causes
            .flat_map(|it| &it.suspects)
            .map(|it| it.address)
            .collect();
        for (place, Card { cause, .. }) in cards.iter().enumerate() {
            let named = match cause.confidence {
                Confidence::Sure => 1 + RIVALS_OF_A_SURE_CAUSE,
                _ => cause.suspects.len(),
            };
            for (rank, suspect) in cause.suspects.iter().take(named).enumerate() {
                let blamed = all.blamed.entry(suspect.address).or_default();
                blamed.causes.push(place);
                if rank == 0 {
                    let is_named = suspect.quirk.is_some() || cause.headline.is_some();
                    blamed.is_established |= cause.confidence == Confidence::Sure
                        || is_named && cause.confidence != Confidence::Guess;
                    blamed.frames += cause.frames;
                }
            }
        }
        all
    }

    /// One that was made with --no-blame, or by a hunt alone, says nothing of functions.
    pub fn of_baseline(results: &BuildResults<'_>) -> Option<Self> {
        let all = Statuses::new(results, &cards::of_diffs(&results.diffs));
        let has_causes = results.diffs.iter().any(|diff| !diff.causes.is_empty());
        let is_blamed = has_causes || results.summary().diverged == 0;
        (is_blamed && !results.diffs.is_empty()).then_some(all)
    }

    pub fn conforms(&self, function: &Function) -> bool {
        self.cell(function).status == Status::Conforms
    }

    fn cell(&self, function: &Function) -> Cell {
        use Status::*;
        let address = Hex(function.address);
        let runs = self.counts.of(address);
        let blamed = self.blamed.get(&address).cloned().unwrap_or_default();
        let because = |status, remark| (status, Some(remark));
        let is_own = (self.layers.as_ref()).is_none_or(|own| own.contains(&function.layer));
        // Blame also counts the frames that agree only once the causes are allowed for.
        let has_only_diverged = runs.agreeing_frames == 0 && runs.diverged_frames > 0;
        let (status, remark) = if !is_own {
            because(NotExercised, "not in a layer of this build's own")
        } else if blamed.is_established || blamed.frames > 0 && runs.diverged_vectors > 0 {
            (Diverges, None)
        } else if !blamed.causes.is_empty() {
            (Suspected, None)
        } else if runs.diverged_vectors > 0 {
            because(Suspected, "it, or what it calls, gets vectors wrong")
        } else if self.unplaced.contains(&address) {
            because(
                Suspected,
                "ran in diverged frames whose cause was not found",
            )
        } else if self.listed.contains(&address) {
            because(Undecided, "it is a lesser suspect of a cause")
        } else if runs.in_doubt || self.doubted.contains(&address) {
            because(Undecided, "the bug of some diverged frames could be in it")
        } else if runs.checked_sites > 0 && !has_only_diverged || runs.agreeing_vectors > 0 {
            let excuse = self.excused.get(&function.address);
            let remark = excuse.map(|_| "but for a difference that is allowed");
            (Conforms, remark)
        } else if has_only_diverged {
            because(Undecided, "ran only in frames that diverged")
        } else if runs.agreeing_frames > 0 || runs.set_ups > 0 {
            match self.has_sites {
                true => because(
                    Undecided,
                    "ran, but its work mattered in no frame that agreed",
                ),
                false => because(Undecided, NOT_COUNTED),
            }
        } else {
            let remark = function.omitted.map(|_| "`physics` has no code for it");
            (NotExercised, remark)
        };
        Cell {
            status,
            undecided: status == Undecided,
            was: None,
            frames: u64::from(runs.agreeing_frames) + u64::from(runs.diverged_frames),
            vectors: u64::from(runs.agreeing_vectors) + u64::from(runs.diverged_vectors),
            sites: if is_own { runs.sites } else { 0 },
            checked_sites: if is_own { runs.checked_sites } else { 0 },
            blamed: blamed.frames,
            causes: blamed.causes,
            remark,
        }
    }
}

fn in_diverged_frames(diff: &DiffResult) -> impl Iterator<Item = Hex> {
    let ran = diff.functions.iter().filter(|it| it.1.diverged_frames > 0);
    ran.map(|(address, _)| address)
}

/// `builds` has each build's statuses, and those of its baseline.
pub fn rows(builds: &[(Statuses, Option<Statuses>)], source_url: &str) -> Vec<Row> {
    let evidence: BTreeMap<_, _> = EVIDENCE.lines().flat_map(|it| it.split_once(' ')).collect();
    let row = |function: &'static Function| {
        let cell = |(now, before): &(Statuses, Option<Statuses>)| {
            let mut cell = now.cell(function);
            let was = before.as_ref().map(|before| before.cell(function).status);
            cell.was = was.filter(|&was| was != cell.status && was != Status::Undecided);
            cell
        };
        let file = function.file.trim_start_matches("physics/src/");
        let link = source_url.replace("{file}", file);
        let address = Hex(function.address).to_string();
        let link = link.replace("{address}", &address);
        let is_named = |it: &(Statuses, _)| it.0.blamed.contains_key(&Hex(function.address));
        let has_code = source_url == SOURCE_URL || builds.iter().any(is_named);
        let quirks = Quirk::ALL.iter().map(|it| it.description());
        let quirks = quirks.filter(|it| it.address == function.address);
        Row {
            name: function.name,
            address: Hex(function.address),
            address_2015: function.address_2015.map(Hex),
            layer: &function.layer,
            summary: function.summary,
            source: &function.file,
            link: link.replace("{line}", &function.line.to_string()),
            code: if has_code {
                code::of_function(function)
            } else {
                Vec::new()
            },
            quirks: quirks.map(|it| it.name).collect(),
            evidence: evidence.get(&*address).unwrap_or(&"listing"),
            builds: builds.iter().map(cell).collect(),
        }
    };
    functions().iter().map(row).collect()
}
