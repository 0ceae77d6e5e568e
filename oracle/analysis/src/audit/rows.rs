//! Running each experiment on both sides, and judging what it shows.

use asheron_builds::{Build, Failure};
use asheron_engine::PhysicsBuild;
use asheron_formats::{Error, Offer, Result};
use asheron_physics::probe::function_at;
use asheron_results::{Patch, location};
use asheron_scenario::Hex;
use serde::Serialize;

use super::clock::calibrate;
use super::course::{Course, DT};
use super::finding::Finding::{self, Number, Words};
use super::finding::Stop;
use super::quantities::{BY_KEYS, QUANTITIES, Quantity};

/// With positions rounded further than this, in metres, no experiment can tell what took place.
const COARSEST: f64 = 2e-3;
const TOO_FEW_DIGITS: &str = "too few digits in the build's positions: print 7 or more";

/// Written as JSON, it is `audit/1`.
#[derive(Serialize)]
#[serde(tag = "format", rename = "audit/1")]
pub struct Audit {
    pub verdict: Verdict,
    /// The build's longest tick, if that is shorter than retail's.
    pub tick_cap: Option<f64>,
    /// The length of the frames that it was measured in.
    pub dt: f64,
    pub rows: Vec<Row>,
    /// How many more rows there are for a build that offers `keys`.
    pub not_asked: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Conforms,
    Diverged,
    /// Nothing differs, but the build declined an experiment, or prints too few digits for one.
    Incomplete,
}

#[derive(Serialize)]
pub struct Row {
    /// Its name for scripts.
    pub quantity: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub retail: Finding,
    /// `None` where the build declined the experiment, or its printing or an earlier row spoils it.
    pub build: Option<Finding>,
    pub skip_reason: Option<String>,
    /// Whether the build declined it, or prints too few digits for it.
    pub unsupported: bool,
    pub differs: bool,
    pub function: &'static str,
    pub address: Hex,
    pub source: String,
}

/// Runs every experiment. A build that breaks ends the audit.
pub fn audit(build: &mut dyn Build) -> Result<Audit> {
    let failed = |label: &str, failure| {
        let label = label.to_lowercase();
        Error::new(format_args!("while measuring \"{label}\": {failure}"))
    };
    let by_keys = if build.offers(Offer::Keys) {
        &BY_KEYS[..]
    } else {
        &[]
    };
    let mut physics = PhysicsBuild::new(Patch::RETAIL, false);
    let mut sides = [Course::new(&mut physics), Course::new(build)];
    for side in &mut sides {
        calibrate(side).map_err(|failure| failed("the longest tick", failure))?;
    }
    let mut rows = Vec::new();
    for quantity in QUANTITIES.iter().chain(by_keys) {
        let row = measure(quantity, &mut sides, &rows);
        rows.push(row.map_err(|failure| failed(quantity.label, failure))?);
    }
    let [retail_cap, cap] = sides.each_ref().map(|it| it.cap.clone().ok().flatten());
    let is_cap_wrong = |row: &Row| row.quantity == "longest_substep" && row.differs;
    let is_capped = rows[0].is_sound() && rows.iter().any(is_cap_wrong);
    Ok(Audit {
        verdict: match () {
            _ if rows.iter().any(|row| row.differs) => Verdict::Diverged,
            _ if rows.iter().any(|row| row.build.is_none()) => Verdict::Incomplete,
            _ => Verdict::Conforms,
        },
        tick_cap: cap.filter(|cap| Some(1.01 * cap) < retail_cap && is_capped),
        dt: sides[1].dt,
        rows,
        not_asked: BY_KEYS.len() - by_keys.len(),
    })
}

impl Row {
    fn is_sound(&self) -> bool {
        self.unsupported || self.build.is_some() && !self.differs
    }
}

fn measure(quantity: &Quantity, sides: &mut [Course; 2], earlier: &[Row]) -> Result<Row, Failure> {
    let [retail, theirs] = sides.each_mut().map(|course| {
        course.name = quantity.name;
        (quantity.measure)(course)
    });
    let retail = retail.ok().expect("every experiment suits retail");
    // Positions are rounded once a frame, so shorter frames gather more error.
    let (scale, grain) = ((DT / sides[1].dt).max(1.0), sides[1].grain());
    let (tolerance, blur) = (quantity.tolerance() * scale, quantity.blur * grain * scale);
    let agrees = |theirs| match (retail, theirs) {
        (Number(a), Number(b)) => (a - b).abs() < tolerance,
        _ => retail == theirs,
    };
    // Printing may have made the difference, or may hide one.
    let is_undecided = match (retail, &theirs) {
        _ if grain > COARSEST => true,
        (Number(a), &Ok(Number(b))) => {
            (a - b).abs() < tolerance + blur && (blur > tolerance || !agrees(Number(b)))
        }
        _ => false,
    };
    let spoils = |row: &&Row| quantity.relies_on.contains(&row.quantity) && !row.is_sound();
    let because = |cause| Err(format!("could not be measured, because {cause}"));
    let unsupported = is_undecided || matches!(theirs, Err(Stop::Failed(_)));
    let found = match (theirs, earlier.iter().find(spoils)) {
        (Err(Stop::Failed(Failure::Unsupported(reason))), _) => Err(reason),
        (Err(Stop::Failed(broken)), _) => return Err(broken),
        _ if is_undecided => Err(TOO_FEW_DIGITS.to_owned()),
        (Err(Stop::Instead(words)), _) if words == quantity.finds => Ok(Words(words)),
        (Err(Stop::Instead(words)), _) if earlier.iter().any(|row| row.differs) => {
            because(format!("the mover {words}"))
        }
        // It took place in retail, so this is the first difference.
        (Err(Stop::Instead(words)), _) => Ok(Words(words)),
        (Ok(finding), Some(row)) if !agrees(finding) => {
            because(format!("it relies on \"{}\"", row.label))
        }
        (Ok(finding), _) => Ok(finding),
    };
    let function = function_at(quantity.address).expect("it is a retail function");
    Ok(Row {
        quantity: quantity.name,
        label: quantity.label,
        unit: quantity.unit,
        retail: quantity.round(retail),
        build: found.as_ref().ok().map(|&it| quantity.round(it)),
        differs: found.as_ref().is_ok_and(|&it| !agrees(it)),
        skip_reason: found.err(),
        unsupported,
        function: function.name,
        address: Hex(function.address),
        source: location(function),
    })
}
