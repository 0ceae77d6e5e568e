//! Measuring a build's constants from outside, by positions alone.

use asheron_builds::{Build, Failure};
use asheron_engine::PhysicsBuild;
use asheron_formats::{Error, Result};
use asheron_physics::probe::function_at;
use asheron_results::{Patch, location};
use asheron_scenario::Hex;
use serde::Serialize;

use super::course::Course;
use super::finding::{Finding, Measured};
use super::{air, ground};

/// Written as JSON, it is `audit/1`.
#[derive(Serialize)]
#[serde(tag = "format", rename = "audit/1")]
pub struct Audit {
    pub rows: Vec<Row>,
}

#[derive(Serialize)]
pub struct Row {
    /// Its name for scripts.
    pub quantity: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    pub retail: Finding,
    /// `None` where the build does not support the experiment.
    pub build: Option<Finding>,
    pub skip_reason: Option<String>,
    pub differs: bool,
    pub function: &'static str,
    pub address: Hex,
    pub source: String,
}

struct Quantity {
    name: &'static str,
    label: &'static str,
    unit: &'static str,
    /// Figures are rounded to this many, and agree if they are within one unit of the last.
    decimals: i32,
    address: u32,
    measure: fn(&mut Course<'_>) -> Measured,
}

const UPDATE_OBJECT: u32 = 0x0051_5D10;
const UPDATE_PHYSICS: u32 = 0x0051_0700;
const QUANTITIES: [Quantity; 13] = [
    Quantity {
        name: "gravity",
        label: "Gravity",
        unit: " m/s²",
        decimals: 2,
        address: 0x0051_0950,
        measure: air::gravity,
    },
    Quantity {
        name: "integration",
        label: "Integration",
        unit: "",
        decimals: 2,
        address: UPDATE_PHYSICS,
        measure: air::integration,
    },
    Quantity {
        name: "terminal_speed",
        label: "Terminal speed",
        unit: " m/s",
        decimals: 1,
        address: UPDATE_PHYSICS,
        measure: air::terminal_speed,
    },
    Quantity {
        name: "friction",
        label: "Friction, given 0.95",
        unit: "",
        decimals: 2,
        address: 0x0050_EE70,
        measure: ground::friction,
    },
    Quantity {
        name: "walking_lag",
        label: "Time to walking speed",
        unit: " s",
        decimals: 2,
        address: 0x0051_2C30,
        measure: ground::walking_lag,
    },
    Quantity {
        name: "walkable_slope",
        label: "Steepest walkable slope",
        unit: "°",
        decimals: 1,
        address: 0x0050_F530,
        measure: ground::walkable_slope,
    },
    Quantity {
        name: "step_up",
        label: "Step up a cylinder, given 0.6 m",
        unit: " m",
        decimals: 2,
        address: 0x0050_B610,
        measure: ground::step_up,
    },
    Quantity {
        name: "step_up_polygon",
        label: "Step up a box, given 0.3 m",
        unit: " m",
        decimals: 2,
        address: 0x0050_B610,
        measure: ground::step_up_polygon,
    },
    Quantity {
        name: "step_down",
        label: "Step down, given 1.5 m",
        unit: " m",
        decimals: 2,
        address: 0x0050_B6F0,
        measure: ground::step_down,
    },
    Quantity {
        name: "cliff",
        label: "At a cliff's edge",
        unit: "",
        decimals: 0,
        address: 0x0050_B3D0,
        measure: ground::cliff,
    },
    Quantity {
        name: "longest_substep",
        label: "Longest sub-step",
        unit: " s",
        decimals: 2,
        address: UPDATE_OBJECT,
        measure: ground::longest_substep,
    },
    Quantity {
        name: "longest_frame",
        label: "Longest frame simulated",
        unit: " s",
        decimals: 1,
        address: UPDATE_OBJECT,
        measure: air::longest_frame,
    },
    Quantity {
        name: "hitch",
        label: "A hitch of 5 s",
        unit: " s of it simulated",
        decimals: 1,
        address: UPDATE_OBJECT,
        measure: air::hitch,
    },
];

/// Runs every experiment. A build that breaks ends the audit.
pub fn audit(build: &mut dyn Build) -> Result<Audit> {
    let mut physics = PhysicsBuild::new(Patch::RETAIL, false);
    let mut rows = Vec::new();
    for quantity in &QUANTITIES {
        let failed = |failure| {
            let label = quantity.label.to_lowercase();
            Error::new(format_args!("while measuring \"{label}\": {failure}"))
        };
        let retail = quantity.of(&mut physics).map_err(failed)?;
        let (theirs, skip_reason) = match quantity.of(build) {
            Ok(finding) => (Some(finding), None),
            Err(Failure::Unsupported(reason)) => (None, Some(reason)),
            Err(broken) => return Err(failed(broken)),
        };
        let function = function_at(quantity.address).expect("it is a retail function");
        let differs = theirs.is_some_and(|theirs| !quantity.agree(retail, theirs));
        rows.push(Row {
            quantity: quantity.name,
            label: quantity.label,
            unit: quantity.unit,
            retail: quantity.round(retail),
            build: theirs.map(|theirs| quantity.round(theirs)),
            skip_reason,
            differs,
            function: function.name,
            address: Hex(function.address),
            source: location(function),
        });
    }
    Ok(Audit { rows })
}

impl Quantity {
    fn of(&self, build: &mut dyn Build) -> Measured {
        let mut course = Course::new(build, self.name);
        let finding = (self.measure)(&mut course)?;
        let is_finite = !matches!(finding, Finding::Number(number) if !number.is_finite());
        Ok(if is_finite && !course.saw_nan {
            finding
        } else {
            Finding::Words("not finite")
        })
    }

    fn round(&self, finding: Finding) -> Finding {
        let scale = 10f64.powi(self.decimals);
        match finding {
            Finding::Number(number) => Finding::Number((number * scale).round() / scale + 0.0),
            words => words,
        }
    }

    fn agree(&self, retail: Finding, theirs: Finding) -> bool {
        match (retail, theirs) {
            (Finding::Number(a), Finding::Number(b)) => (a - b).abs() < 10f64.powi(-self.decimals),
            _ => retail == theirs,
        }
    }
}
