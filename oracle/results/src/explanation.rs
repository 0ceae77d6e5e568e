//! One frame as retail runs it, and where the other side parts from it.

use asheron_formats::Provenance;
use asheron_scenario::{Frame, Hex, State};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::cause::Confidence;
use crate::check::Divergence;
use crate::lean::Lean;
use crate::suspect::Suspect;

/// Said wherever one frame is blamed or shrunk with no word from `diff`.
pub const LONE_FRAME: &str = "One frame proves little, since many a change would fit it. `oracle diff` on all your traces has more evidence, and prints an `explain` command for each cause.";

/// A field that has another value after a call.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Change {
    /// Retail's name, such as `check_pos.origin`.
    pub field: String,
    pub before: Value,
    pub after: Value,
}

/// What the other side does instead.
#[derive(Debug, Serialize)]
pub struct Parting {
    /// As in a cause.
    pub headline: Option<String>,
    /// The likeliest first. All that follows is for the first.
    pub suspects: Vec<Suspect>,
    /// `None` for a suspect that was given, and not found by blame on this frame.
    pub confidence: Option<Confidence>,
    pub advice: String,
    /// The first decision that goes the other way, if one does.
    pub decision: Option<Decision>,
    /// What the call that is marked `parts_here` returns on the other side, if that differs.
    #[serde(rename = "return")]
    pub result: Option<Value>,
    /// The fields that it leaves otherwise: `before` is retail's value, and `after` the other's.
    pub changes: Vec<Change>,
    /// That call's place in order of entry.
    #[serde(skip)]
    pub call: Option<usize>,
}

/// A condition in `physics`.
#[derive(Debug, Serialize)]
pub struct Decision {
    pub function: &'static str,
    /// Its file and line.
    pub source: String,
    /// Its source text.
    pub text: &'static str,
    /// How it goes in retail.
    pub holds: bool,
    /// The two sides of a comparison, in retail.
    pub operands: Option<[f64; 2]>,
}

/// Something that the mover touched.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Hit {
    pub shape: Shape,
    /// `None` where the call that would tell was not inspected.
    pub owner: Option<Owner>,
}

/// Coordinates are the owner's own, but for terrain, where they are the landblock's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Shape {
    Polygon {
        id: Option<i32>,
        plane: [f32; 4],
        vertices: Vec<[f32; 3]>,
    },
    Sphere {
        center: [f32; 3],
        radius: f32,
    },
    CylSphere {
        low_pt: [f32; 3],
        height: f32,
        radius: f32,
    },
    Terrain {
        plane: [f32; 4],
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Owner {
    Object {
        id: Hex,
        setup: Option<Hex>,
        /// In its landblock. A DAT's static objects all have the id 0, so this tells them apart.
        origin: [f32; 3],
        /// For a polygon: its part's place in the setup, and that part's gfxobj.
        part: Option<usize>,
        gfxobj: Option<Hex>,
    },
    Building {
        gfxobj: Option<Hex>,
    },
    Cell {
        id: Hex,
    },
}

/// Written as JSON, it is `explain/1`.
#[derive(Serialize)]
#[serde(tag = "format", rename = "explain/1")]
pub struct Explanation {
    pub scenario: String,
    /// From 0.
    pub frame: usize,
    /// How many frames the scenario has.
    pub length: usize,
    /// Who the other side is, if there is one.
    pub other_side: Option<Provenance>,
    /// `exact`, `close`, `rounding`, `diverged` or `skipped`, if there is another side.
    pub verdict: Option<&'static str>,
    pub state_before: State,
    pub input: Frame,
    /// What `physics` makes of the frame.
    pub state_after: State,
    pub divergence: Option<Divergence>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub leans: Vec<Lean>,
    pub parting: Option<Parting>,
    /// In the order in which they were first touched.
    pub hits: Vec<Hit>,
    /// How many calls the frame makes, folded ones included.
    pub call_count: usize,
    pub calls: Vec<Step>,
    pub notes: Vec<String>,
}

/// A call, with those inside it.
#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub function: &'static str,
    pub address: Hex,
    /// The file and line of our transcription.
    pub source: String,
    /// The small ones. A transition or an object shows only by its `changes`.
    pub arguments: Map<String, Value>,
    #[serde(rename = "return")]
    pub result: Option<Value>,
    /// What it changed, and no call that is listed inside it did.
    pub changes: Vec<Change>,
    /// What it touched, by place in the explanation's `hits`.
    pub hits: Vec<usize>,
    /// Whether this is the call in which the other side parts from retail.
    pub parts_here: bool,
    /// Whether it ends a run of calls that then comes again.
    pub repeat: Option<Repeat>,
    pub calls: Vec<Step>,
}

/// Calls that were left out, since they have the functions and results of those just before them.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Repeat {
    /// How many calls the run has.
    pub span: usize,
    /// How many more times it comes.
    pub times: usize,
}
