//! Telling a trace of another scenario from a build that is wrong.

use asheron_formats::{Error, LANDBLOCK_METRES, Result};
use asheron_scenario::{Frame, State};

use crate::space::separation;

/// Retail clamps every speed to this, in m/s.
const MAX_SPEED: f64 = 50.0;
/// Room for a build's own placement of the mover, in metres.
const SLACK: f64 = 3.0;
/// One wild frame may be a bug or a typo.
const FRAMES_NEEDED: usize = 2;

/// Watches a trace's first frames for a mover that is where no physics could have taken it.
pub(super) struct Identity {
    start: State,
    elapsed: f64,
    far_frames: usize,
}

impl Identity {
    pub fn new(start: State) -> Self {
        Identity {
            start,
            elapsed: 0.0,
            far_frames: 0,
        }
    }

    pub fn check(&mut self, index: usize, frame: &Frame, theirs: &State) -> Result<()> {
        // After a placement the mover may be anywhere.
        if index != self.far_frames || frame.set_position.is_some() || !frame.commands.is_empty() {
            return Ok(());
        }
        self.elapsed += frame.dt;
        let length =
            |v: Option<[f32; 3]>| v.iter().flatten().map(|p| f64::from(p.abs())).sum::<f64>();
        let speed = MAX_SPEED + length(frame.root_velocity);
        let reach = SLACK + speed * self.elapsed + length(frame.root_offset);
        // Without cells, a step over a landblock's border looks like a leap of 192 m.
        let mut position = theirs.position;
        if position.objcell_id.is_none()
            && let Some((origin, start)) = position.origin.as_mut().zip(self.start.position.origin)
        {
            for axis in 0..2 {
                origin[axis] -=
                    ((origin[axis] - start[axis]) / LANDBLOCK_METRES).round() * LANDBLOCK_METRES;
            }
        }
        let far = separation(&self.start, &State::at(position))
            .filter(|&metres| metres > reach && metres.is_finite());
        let Some(metres) = far else {
            return Ok(());
        };
        self.far_frames += 1;
        if self.far_frames < FRAMES_NEEDED {
            return Ok(());
        }
        Err(Error::new(format_args!(
            "this trace belongs to another scenario of the same name: \
             its mover starts {metres:.0} m from the scenario's"
        )))
    }
}
