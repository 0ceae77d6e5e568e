//! All that a picture of a divergence needs, so that it can be drawn without the inputs.

use asheron_scenario::{CylSphere, Sphere};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// In metres, in the landblock where the picture starts.
pub type Point = [f32; 3];

/// Some frames of one scenario, on both sides.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Picture {
    /// Its place among the result's causes.
    pub cause: usize,
    pub scenario: String,
    pub about: String,
    /// What the side that is judged is called, if there is one.
    pub judged: Option<String>,
    /// The number of the first of `frames`.
    pub start: usize,
    /// The frame that the picture is about.
    pub key_frame: usize,
    /// From this frame on, retail's path does not restart from the other side's states.
    pub parts_at: Option<usize>,
    /// The first and last frame of the longest wedge that the cause leads to.
    pub stuck: Option<[usize; 2]>,
    /// The build's other bugs in the key frame. Retail's side has them too, so that one shows alone.
    #[serde(default)]
    pub other_bugs: Option<String>,
    /// Of the mover's spheres.
    pub radii: Vec<f32>,
    pub bodies: Vec<Body>,
    pub frames: Vec<ViewFrame>,
    /// What the frames' calls index into: lines of a diff.
    pub lines: Vec<String>,
    /// Whose calls the lines with a `+` are.
    pub other_calls: Option<String>,
    /// What a player would notice.
    pub symptoms: Vec<String>,
    pub shrunk: Option<SmallCase>,
    /// What is missing from it, and why.
    pub notes: Vec<String>,
    /// Its trace, if that came on standard input and so cannot be read again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub piped: Option<PipedTrace>,
}

/// The text of two files that go side by side.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct PipedTrace {
    pub scenario: String,
    pub trace: String,
}

impl PipedTrace {
    /// The name by which the trace knows its scenario.
    pub const SCENARIO_FILE: &str = "piped.scenario.json";
}

/// What the mover can run into: the terrain, a room, a building or an object.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Body {
    pub name: String,
    pub is_terrain: bool,
    /// Whether the other side acts as if it were not there.
    pub is_missing: bool,
    /// Whether it is an object that is in the mover's way in the key frame, on either side.
    pub is_touched: bool,
    pub polygons: Vec<Vec<Point>>,
    pub spheres: Vec<Sphere>,
    pub cylinders: Vec<CylSphere>,
}

/// The end of one frame.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct ViewFrame {
    pub diverged: bool,
    /// Whether it diverged, and is put down to some other cause or to none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_foreign: bool,
    /// Where the origins differ: how retail and the other side moved, from the same start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub moves: Option<[Point; 2]>,
    /// `None` where a side has no position that can be drawn.
    pub retail: Option<MoverView>,
    pub build: Option<MoverView>,
    /// In this frame alone: the field, retail's value, the other side's, and how far apart they are.
    pub differences: Vec<[String; 4]>,
    pub calls: Vec<usize>,
}

/// The mover, on one side.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct MoverView {
    pub origin: Point,
    /// Of its spheres.
    pub centres: Vec<Point>,
    /// The contact plane's normal, and its nearest point to the first sphere. Only if it is valid.
    pub contact: Option<[Point; 2]>,
    pub sliding_normal: Option<Point>,
    pub flags: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct SmallCase {
    /// What it holds, and what says that it shows the cause.
    pub summary: String,
    /// The text of a `scenario/1`.
    pub json: String,
}
