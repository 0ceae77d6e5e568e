//! The model of a case: a fixed row of parameters, so that one byte changes one thing.

use std::ops::Range;

use arbitrary::{Arbitrary, Unstructured};

/// One byte of a plan. At 0 it gives the most ordinary choice.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Parameter(u8);

impl Parameter {
    /// To the millimetre, so that a finding is easy to read.
    pub fn between(self, first: f32, last: f32) -> f32 {
        let share = f32::from(self.0) / f32::from(u8::MAX);
        ((first + (last - first) * share) * 1000.0).round() / 1000.0
    }

    /// List a choice twice to make it twice as likely.
    pub fn pick<T: Copy>(self, choices: &[T]) -> T {
        choices[self.index(choices.len())]
    }

    pub fn index(self, length: usize) -> usize {
        usize::from(self.0) * length / 256
    }

    pub fn one_in(self, times: usize) -> bool {
        self.index(times) == times - 1
    }

    /// Exactly 0 half of the time, since wedges need things square-on; otherwise up to `most`
    /// either way.
    pub fn skew(self, most: f32) -> f32 {
        match self.0.checked_sub(128) {
            None => 0.0,
            Some(upper) => Parameter(upper * 2).between(-most, most),
        }
    }

    pub fn byte(self) -> u8 {
        self.0
    }
}

/// A world, a mover and its input, before they are built. Any bytes make a valid one.
#[derive(Arbitrary, Clone, Debug)]
pub struct Plan {
    pub(super) props: [Prop; 4],
    pub(super) prop_count: Parameter,
    pub(super) ground: Ground,
    pub(super) mover: Body,
    pub(super) pace: Parameter,
    pub(super) jitter: Parameter,
    pub(super) strokes: [Stroke; 5],
    pub(super) stroke_count: Parameter,
    /// Which of the user's scenarios to start from, and how much of it to keep.
    pub(super) base: [Parameter; 2],
    pub(super) kept: Parameter,
    // New parameters go last and do nothing at 0, so that a saved plan keeps its case.
    /// One for each prop.
    pub(super) oddities: [Oddity; 4],
    pub(super) rarities: Rarities,
    /// One for each stroke.
    pub(super) orders: [Order; 5],
    pub(super) character: Character,
    pub(super) has_company: Parameter,
    pub(super) company: [Companion; 3],
}

impl Plan {
    /// How many bytes a plan reads. Missing ones count as 0.
    pub const BYTES: usize = size_of::<Plan>();

    /// Those from `pace` to `stroke_count`, which the world does not depend on.
    pub const MOVEMENT: Range<usize> = {
        let start = size_of::<([Prop; 4], Parameter, Ground, Body)>();
        start..start + size_of::<([Parameter; 3], [Stroke; 5])>()
    };

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Plan::arbitrary(&mut Unstructured::new(bytes)).expect("parameters never run out")
    }
}

/// Something in the mover's way.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Prop {
    pub kind: Parameter,
    pub id_class: Parameter,
    pub id_serial: Parameter,
    pub ahead: Parameter,
    pub aside: Parameter,
    pub yaw: Parameter,
    pub width: Parameter,
    pub depth: Parameter,
    pub height: Parameter,
    pub angle: Parameter,
    pub count: Parameter,
    pub variant: Parameter,
    pub state: Parameter,
    pub scale: Parameter,
}

/// How a prop is unlike most.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Oddity {
    pub shapes: Parameter,
    pub span: Parameter,
    pub part: Parameter,
    pub size: Parameter,
    pub flag: [Parameter; 2],
}

/// How a whole case is unlike most.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Rarities {
    /// The mover's.
    pub flag: [Parameter; 2],
    pub rooms: Parameter,
    pub rate: Parameter,
    pub laps: Parameter,
    /// Whether the mover is put exactly on a plane, on which, and how high.
    pub landing: [Parameter; 3],
}

/// Whether the mover goes by keys, and who it is then.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Character {
    pub has_keys: Parameter,
    pub run_skill: Parameter,
    pub jump_skill: Parameter,
    pub burden: Parameter,
    pub stamina: Parameter,
}

/// Something else that moves.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Companion {
    pub kind: Parameter,
    pub id: Parameter,
    pub ahead: Parameter,
    pub aside: Parameter,
    pub heading: Parameter,
    pub speed: Parameter,
    /// When it is first told something, and how long until the next.
    pub times: [Parameter; 2],
    pub detail: Parameter,
}

/// What goes on all through a stroke.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Order {
    pub kind: Parameter,
    pub detail: Parameter,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Ground {
    pub kind: Parameter,
    pub place: Parameter,
    pub lane: Parameter,
    pub turn: Parameter,
    pub slope: Parameter,
    pub detail: Parameter,
    pub width: Parameter,
    pub height: Parameter,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Body {
    pub shape: Parameter,
    pub role: Parameter,
    pub scale: Parameter,
    pub drop: Parameter,
    pub bounce: Parameter,
    pub habits: Parameter,
}

/// Some frames of one input.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(super) struct Stroke {
    pub action: Parameter,
    pub frames: Parameter,
    pub heading: Parameter,
    pub speed: Parameter,
    pub lift: Parameter,
    pub hitch: Parameter,
    pub command: Parameter,
}
