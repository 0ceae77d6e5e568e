//! Small functions that hold every kind of site. No retail function has so low an address.

use crate::annotation::{Fields, retail, retail_omitted};
use crate::object::{Body, State};

pub const ADVANCE: u32 = 0x10;
pub const IS_PAST: u32 = 0x20;
pub const WALK: u32 = 0x30;
pub const DESCEND: u32 = 0x40;
pub const PICK: u32 = 0x50;
pub const OMITTED: u32 = 0x60;
pub const DIGITS: u32 = 0x70;
pub const AREA: u32 = 0x78;
pub const HALT: u32 = 0x80;

const LIMIT: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Fields)]
#[field(names)]
pub enum TransitionState {
    Ok = 1,
    Collided = 2,
}

#[derive(Debug, Default, PartialEq, Fields)]
#[field(array)]
pub struct Span {
    pub from: f32,
    pub to: f32,
}

#[derive(Debug, Default, PartialEq, Fields)]
pub struct Tally {
    pub steps: u32,
}

#[derive(Debug, Default, PartialEq, Fields)]
pub struct Walker {
    #[field("m_place")]
    pub place: f64,
    #[field(hex)]
    pub cell: u32,
    #[field(flatten)]
    pub tally: Tally,
    pub span: Option<Span>,
    #[field(skip)]
    pub ground: Ground,
}

#[derive(Debug, Default, PartialEq)]
pub struct Ground;

#[retail]
impl Walker {
    /// Takes half a
    /// stride. Counts it too.
    #[retail(Walker::advance, 0x10, 0x11, vectors, lost_comparison)]
    #[inline]
    pub fn advance(&mut self, _stride: f64, #[field(skip)] _ground: &Ground) -> TransitionState {
        self.place += _stride * 0.5;
        self.count();
        if is_past(self.place, LIMIT) && self.cell != 0 {
            return TransitionState::Collided;
        }
        TransitionState::Ok
    }

    #[retail(within = 0x10)]
    fn count(&mut self) {
        self.tally.steps += 1;
    }

    #[retail(Walker::walk, 0x30, no_return)]
    pub fn walk(&mut self, stride: f64, strides: Option<&mut u32>) -> bool {
        while self.advance(stride, &Ground) == TransitionState::Ok {}
        if let Some(strides) = strides {
            *strides = self.tally.steps;
        }
        true
    }
}

#[retail("Sample::operator>", 0x20, vectors)]
pub fn is_past(place: f64, limit: f64) -> bool {
    place - limit > 0.0
}

#[retail(Sample::descend, 0x40)]
pub fn descend(levels: i64) -> i64 {
    if levels == 0 {
        return 0;
    }
    std::hint::black_box(descend(levels - 1)) + 1
}

#[retail(Sample::pick, 0x50, vectors)]
pub fn pick(items: &[i32], mut place: usize) -> Option<&i32> {
    for item in items {
        place += match item {
            0 => 1,
            _ => 0,
        };
    }
    Some(&items[place])
}

/// The items as the digits of a number, which a flag can end with 8 or 9.
#[retail(Sample::digits, 0x70)]
pub fn digits(items: &[i32], flags: State) -> i32 {
    let mut number = 0;
    for item in items {
        number = number * 10 + item;
    }
    if flags.contains(State::STATIC | State::ETHEREAL) {
        number = number * 10 + 8;
    } else if flags.contains(State::GRAVITY) {
        number = number * 10 + 9;
    }
    number
}

#[retail(Sample::area, 0x78)]
pub fn area(width: i32, height: i32) -> i32 {
    let mut cells = 0;
    for _ in 0..width {
        for _ in 0..height {
            cells += 1;
        }
    }
    cells
}

#[retail(Sample::halt, 0x80)]
pub fn halt(body: &mut Body, tries: &mut u32) -> bool {
    body.jumped_this_frame = true;
    if counts_to_two(tries) {
        return true;
    }
    is_past(0.0, LIMIT)
}

fn counts_to_two(tries: &mut u32) -> bool {
    *tries += 1;
    *tries == 2
}

retail_omitted!(Sample::destroy, 0x60, 0x61, "Dropping does it.");
