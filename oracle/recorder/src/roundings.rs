//! The roundings that the listing leaves uncertain, and which reading of each a log bears out.

use std::fmt;

use asheron_physics::formulas::get_jump_height;
use serde::Serialize;

use crate::layout::Flaw;
use crate::log::{Record, Tag};

const EPSILON: f64 = 0.0002_f32 as f64;
/// Twice gravity.
const SPEED_SQUARED_PER_METRE: f64 = 19.6;

#[derive(Clone, Copy, PartialEq)]
enum Width {
    F64,
    F32,
}

const WIDTHS: [Width; 2] = [Width::F64, Width::F32];

impl Width {
    fn of(self, value: f64) -> f64 {
        match self {
            Width::F64 => value,
            Width::F32 => f64::from(value as f32),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// As `physics` has it.
    F64,
    F32,
    Unsettled,
    /// No one reading gives all that was recorded.
    Neither,
}

/// The ticks or jumps that bear on one rounding, by the readings that give their result to the bit.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Evidence {
    pub only_f64: usize,
    pub only_f32: usize,
    pub both: usize,
    pub neither: usize,
    pub first_line_of_neither: Option<usize>,
}

impl Evidence {
    pub fn verdict(&self) -> Verdict {
        match (self.only_f64, self.only_f32, self.neither) {
            (0, 0, 0) => Verdict::Unsettled,
            (_, 0, 0) => Verdict::F64,
            (0, _, 0) => Verdict::F32,
            _ => Verdict::Neither,
        }
    }

    fn add(&mut self, line: usize, fits: impl Fn(Width) -> bool) {
        *match WIDTHS.map(fits) {
            [true, true] => &mut self.both,
            [true, false] => &mut self.only_f64,
            [false, true] => &mut self.only_f32,
            [false, false] => {
                self.first_line_of_neither.get_or_insert(line);
                &mut self.neither
            }
        } += 1;
    }
}

/// One rounding, and what a log says of it.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub rounding: &'static str,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub evidence: Evidence,
    #[serde(skip)]
    unit: &'static str,
    #[serde(skip)]
    remedy: &'static str,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (it, unit) = (&self.evidence, self.unit);
        let (wide, narrow) = (it.only_f64, it.only_f32);
        let telling = |count| {
            format!(
                "{count} telling {unit}{}",
                if count == 1 { "" } else { "s" }
            )
        };
        write!(f, "{}: ", self.rounding)?;
        match self.verdict {
            Verdict::F64 => write!(f, "f64, as `physics` has it, from {}", telling(wide)),
            Verdict::F32 => write!(f, "f32, unlike `physics`, from {}", telling(narrow)),
            Verdict::Unsettled => {
                write!(
                    f,
                    "not settled, as no {unit} tells the readings apart; {}",
                    self.remedy
                )
            }
            Verdict::Neither => {
                write!(
                    f,
                    "the log fits neither reading; {unit}s that fit only f64: {wide}, only f32: {narrow}, neither: {}",
                    it.neither
                )?;
                (it.first_line_of_neither)
                    .map_or(Ok(()), |line| write!(f, ", the first at line {line}"))
            }
        }
    }
}

struct Node {
    framerate: f64,
    low: f64,
    high: f64,
}

impl Node {
    fn new([framerate, low, high]: [u32; 3]) -> Self {
        Node {
            framerate: f32::from_bits(framerate).into(),
            low: low.cast_signed().into(),
            high: high.cast_signed().into(),
        }
    }
}

/// A call of `CSequence::update_internal`.
struct Play {
    line: usize,
    quantum: f64,
    frame_number: f64,
    /// Each animation that it was in, in order.
    nodes: Vec<Node>,
}

impl Play {
    /// Where a client of these readings ends, unless it would pass through more or fewer animations.
    /// The time is never negative, since a tick's is not.
    fn end(&self, start: Width, product: Width) -> Option<f64> {
        let (mut frame, mut time_left) = (self.frame_number, Some(self.quantum));
        for (index, node) in self.nodes.iter().enumerate() {
            if index > 0 && node.framerate < 0.0 {
                frame = start.of(node.high + 1.0 - EPSILON);
            } else if index > 0 {
                frame = node.low;
            }
            let frames = product.of(node.framerate * time_left?);
            frame += frames;
            let excess = if frames > 0.0 && frame.floor() > node.high {
                Some(frame - node.high - 1.0)
            } else {
                (frames < 0.0 && frame.floor() < node.low).then_some(frame - node.low)
            };
            let is_still = node.framerate.abs() <= EPSILON;
            time_left = excess.map(|it| if is_still { 0.0 } else { it / node.framerate });
        }
        time_left.is_none().then_some(frame)
    }
}

/// What the runs of [`Depth::Roundings`](crate::Depth::Roundings) come to.
#[derive(Default)]
pub struct Roundings {
    starting_frame: Evidence,
    product: Evidence,
    jump: Evidence,
    play: Option<Play>,
    /// The height of the jump whose take-off is the next record.
    height: Option<f64>,
}

impl Roundings {
    pub fn findings(&self) -> [Finding; 3] {
        let finding = |rounding, evidence: &Evidence, unit, remedy| Finding {
            rounding,
            verdict: evidence.verdict(),
            evidence: evidence.clone(),
            unit,
            remedy,
        };
        let walk = "record again, and walk backwards for some seconds";
        let jump = "record again, and jump some 30 times, each with another part of a full charge";
        [
            finding("get_starting_frame", &self.starting_frame, "tick", walk),
            finding("framerate * quantum", &self.product, "tick", walk),
            finding("a jump's 19.6", &self.jump, "jump", jump),
        ]
    }

    /// The rest of a tick or jump whose first record was lost is passed over.
    pub(crate) fn add(&mut self, record: &Record) -> Result<(), Flaw> {
        let height = self.height.take();
        match record.tag {
            Tag::Play => {
                let [a, b, c, d] = record.words()?;
                self.play = Some(Play {
                    line: record.line,
                    quantum: double(a, b),
                    frame_number: double(c, d),
                    nodes: Vec::new(),
                });
            }
            Tag::Advance => {
                let node = Node::new(record.words()?);
                if let Some(play) = &mut self.play {
                    play.nodes.push(node);
                }
            }
            Tag::Played => {
                let [a, b, node @ ..] = record.words::<5>()?;
                if let Some(mut play) = self.play.take() {
                    play.nodes.push(Node::new(node));
                    self.weigh(&play, double(a, b));
                }
            }
            Tag::Jump => {
                let [load, skill, power, scaling] = record.words()?;
                let [load, power, scaling] = [load, power, scaling].map(f32::from_bits);
                self.height = Some(get_jump_height(load, skill.cast_signed(), power, scaling));
            }
            Tag::Rise => {
                let [speed] = record.words()?.map(f32::from_bits);
                // Walking off a ledge is a take-off too, but asks for no height.
                if let Some(height) = height {
                    let ours = |width: Width| (height * width.of(SPEED_SQUARED_PER_METRE)).sqrt();
                    self.jump.add(record.line, |it| ours(it) as f32 == speed);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Forgets what is under way, and gives the line of any tick that this drops.
    pub(crate) fn abandon(&mut self) -> Option<usize> {
        self.height = None;
        self.play.take().map(|play| play.line)
    }

    /// A reading of one rounding fits if it does with either reading of the other.
    fn weigh(&mut self, play: &Play, end: f64) {
        let fits = |start, product| play.end(start, product) == Some(end);
        let with_any_start = |product| WIDTHS.iter().any(|&start| fits(start, product));
        self.product.add(play.line, with_any_start);
        if play.nodes[1..].iter().any(|node| node.framerate < 0.0) {
            let with_any_product = |start| WIDTHS.iter().any(|&product| fits(start, product));
            self.starting_frame.add(play.line, with_any_product);
        }
    }
}

fn double(low: u32, high: u32) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}
