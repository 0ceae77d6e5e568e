//! `ACDREAM_CAPTURE_RESOLVE`: one call of OpenAC's collision resolver a line.

use asheron_physics::Transient;
use asheron_physics::glam::Vec3;
use serde::Deserialize;

use super::numerics::{Corners, Plane, vector};
use crate::error::{Error, Result};
use crate::lines::{Line, Lines};

/// How the writer begins every record.
const OPENING: &str = "{\"tick\":";

/// One call. Its positions and planes are measured from the corner of a landblock that it does not name.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Call {
    /// Its place in the file, from 0.
    #[serde(skip)]
    pub index: usize,
    #[serde(skip)]
    pub line: usize,
    /// It was not logged straight after the one before: it begins a run, or some were taken out.
    #[serde(skip)]
    pub follows_a_gap: bool,
    tick: Option<u64>,
    pub input: Request,
    pub body_before: Option<Body>,
    pub result: Answer,
    pub body_after: Option<Body>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    #[serde(deserialize_with = "vector")]
    pub current_pos: Vec3,
    #[serde(deserialize_with = "vector")]
    pub target_pos: Vec3,
    pub cell_id: u32,
    pub sphere_radius: f32,
    pub sphere_height: f32,
    pub step_up_height: f32,
    pub step_down_height: f32,
    pub mover_flags: u32,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    #[serde(deserialize_with = "vector")]
    pub position: Vec3,
    pub cell_id: u32,
    pub is_on_ground: bool,
    collision_normal_valid: bool,
    #[serde(deserialize_with = "vector")]
    collision_normal: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Body {
    #[serde(deserialize_with = "vector")]
    pub velocity: Vec3,
    #[serde(deserialize_with = "vector")]
    pub acceleration: Vec3,
    #[serde(deserialize_with = "vector")]
    sliding_normal: Vec3,
    contact_plane_valid: bool,
    contact_plane: Plane,
    pub contact_plane_cell_id: u32,
    pub contact_plane_is_water: bool,
    #[serde(default)]
    walkable_polygon_valid: bool,
    #[serde(default)]
    walkable_vertices: Option<Corners>,
    pub state: u32,
    transient_state: u32,
}

impl Call {
    pub fn is_of_zero_length(&self) -> bool {
        self.input.target_pos == self.input.current_pos
    }

    pub fn got_nowhere(&self) -> bool {
        self.result.position == self.input.current_pos
    }

    /// The normal of the last thing that it hit.
    pub fn hit(&self) -> Option<Vec3> {
        (self.result.collision_normal_valid).then_some(self.result.collision_normal)
    }
}

impl Body {
    pub fn flags(&self) -> Transient {
        Transient::from_bits_retain(self.transient_state)
    }

    pub fn contact_plane(&self) -> Option<Plane> {
        self.contact_plane_valid.then_some(self.contact_plane)
    }

    /// The corners of the polygon that it last stood on.
    pub fn walkable(&self) -> Option<&[Vec3]> {
        let corners = self.walkable_vertices.as_ref()?.all()?;
        (self.walkable_polygon_valid && corners.len() >= 3).then_some(corners)
    }

    pub fn sliding_normal(&self) -> Option<Vec3> {
        (self.flags().contains(Transient::SLIDING)).then_some(self.sliding_normal)
    }
}

/// Whether a file's first line is a capture's, whole or cut off.
pub fn is_capture(first: &Line) -> bool {
    first.text.contains("\"currentPos\"") || first.text.starts_with(OPENING)
}

/// A capture's calls, one at a time.
#[derive(Default)]
pub struct Capture {
    lines: Lines,
    /// How many calls were read so far.
    pub length: usize,
    last_tick: Option<u64>,
    later_runs: usize,
    cut_lines: usize,
    first_cut_line: Option<usize>,
}

impl Capture {
    pub(crate) fn new(lines: Lines) -> Self {
        Capture {
            lines,
            ..Capture::default()
        }
    }

    pub fn next_call(&mut self) -> Result<Option<Call>> {
        while let Some(line) = self.lines.next().transpose()? {
            let Some(mut call) = self.parse(&line)? else {
                continue;
            };
            (call.index, call.line) = (self.length, line.number);
            if let Some((last, tick)) = self.last_tick.zip(call.tick) {
                call.follows_a_gap = tick.checked_sub(last) != Some(1);
                self.later_runs += usize::from(tick <= last);
            }
            self.last_tick = call.tick;
            self.length += 1;
            return Ok(Some(call));
        }
        if self.length == 0 {
            return Err(Error::new("the capture's only record is cut off").at_line(1));
        }
        Ok(None)
    }

    /// A client that is killed leaves half a line, and its next run appends to that.
    fn parse(&mut self, line: &Line) -> Result<Option<Call>> {
        let error = match serde_json::from_str(&line.text) {
            Ok(call) => return Ok(Some(call)),
            Err(error) => error,
        };
        let appended = line.text.rfind(OPENING).filter(|&at| at > 0);
        let appended = appended.and_then(|at| serde_json::from_str(&line.text[at..]).ok());
        let appended = appended.filter(|call: &Call| call.tick == Some(0));
        let begins_a_run = |next: &Line| next.parse::<Call>().is_ok_and(|it| it.tick == Some(0));
        let ends_its_run = self.lines.peek()?.is_none_or(begins_a_run);
        let ends_in_half_a_number =
            error.column() >= line.text.len() && line.text.ends_with(['-', '+', '.', 'E']);
        let is_cut = error.is_eof() || ends_in_half_a_number;
        if appended.is_none() && !(is_cut && ends_its_run) {
            return Err(Error::json(&error, line.number));
        }
        self.first_cut_line.get_or_insert(line.number);
        self.cut_lines += 1;
        Ok(appended)
    }

    /// What was odd about the lines so far.
    pub fn notes(&self) -> Vec<String> {
        let cut = self.first_cut_line.map(|line| match self.cut_lines {
            1 => format!("the record on line {line} is cut off, and was dropped"),
            many => {
                format!("{many} records are cut off, the first on line {line}, and were dropped")
            }
        });
        let runs = self.later_runs + 1;
        let appended =
            || format!("{runs} runs were appended to this capture: its ticks start again");
        cut.into_iter().chain((runs > 1).then(appended)).collect()
    }
}
