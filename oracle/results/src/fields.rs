//! The fields of a state, and a difference in one.

use std::borrow::Cow;

use asheron_physics::Transient;
use asheron_scenario::{Hex, Path, Real, State, narrow};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

/// A part of an object's state that a trace can carry, or of what a tick of a motion case gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Cell,
    Origin,
    Quat,
    Velocity,
    Acceleration,
    Omega,
    CachedVelocity,
    TransientState,
    ContactPlane,
    ContactPlaneCell,
    SlidingNormal,
    UpdateTime,
    /// The `PhysicsState` bits.
    State,
    /// By its place in `TICK_PARTS`.
    Tick(u8),
}

/// The paths under which a tick's values are told apart. A value is in the first that its own begins with.
const TICK_PARTS: [&str; 20] = [
    "commands",
    "root_offset",
    "root_quat",
    "scaled_offset",
    "calls",
    "state.transient_state",
    "state.last_move_was_autonomous",
    "state.m_velocityVector",
    "state.motion_interpreter.raw_state",
    "state.motion_interpreter.interpreted_state",
    "state.motion_interpreter.pending_motions",
    "state.motion_interpreter",
    "state.motion_table_manager.modifiers",
    "state.motion_table_manager.pending_animations",
    "state.motion_table_manager",
    "state.sequence.anim_list",
    "state.sequence.velocity",
    "state.sequence.omega",
    "state.sequence.frame_number",
    "state",
];

impl Field {
    pub const ROOT_OFFSET: Field = Field::Tick(1);
    /// How many there are of every kind.
    pub const COUNT: usize = Field::ALL.len() + 1 + TICK_PARTS.len();

    /// Those that every trace is expected to have.
    pub const ALL: [Field; 12] = [
        Field::Cell,
        Field::Origin,
        Field::Quat,
        Field::Velocity,
        Field::Acceleration,
        Field::Omega,
        Field::CachedVelocity,
        Field::TransientState,
        Field::ContactPlane,
        Field::ContactPlaneCell,
        Field::SlidingNormal,
        Field::UpdateTime,
    ];

    /// Those and the bits, which only the server's commands make worth reporting.
    pub fn of_a_state() -> impl Iterator<Item = Field> + Clone {
        Field::ALL.into_iter().chain([Field::State])
    }

    /// In the order of [`index`](Self::index).
    pub fn every() -> impl Iterator<Item = Field> + Clone {
        Field::of_a_state().chain((0..TICK_PARTS.len() as u8).map(Field::Tick))
    }

    /// The part of a tick's output that a path is in.
    pub fn of_a_tick(path: &Path<'_>) -> Field {
        let part = TICK_PARTS.iter().position(|it| path.starts_with(it));
        Field::Tick(part.unwrap_or(0) as u8)
    }

    /// Whether it is that part. Most paths are ruled out at their first step.
    pub fn holds(self, path: &Path<'_>) -> bool {
        matches!(self, Field::Tick(part) if path.starts_with(TICK_PARTS[usize::from(part)]))
            && self == Field::of_a_tick(path)
    }

    #[inline]
    pub fn index(self) -> usize {
        match self {
            Field::Tick(part) => Field::ALL.len() + 1 + usize::from(part),
            Field::Cell => 0,
            Field::Origin => 1,
            Field::Quat => 2,
            Field::Velocity => 3,
            Field::Acceleration => 4,
            Field::Omega => 5,
            Field::CachedVelocity => 6,
            Field::TransientState => 7,
            Field::ContactPlane => 8,
            Field::ContactPlaneCell => 9,
            Field::SlidingNormal => 10,
            Field::UpdateTime => 11,
            Field::State => 12,
        }
    }

    /// Its name in a trace, which is retail's.
    pub fn name(self) -> &'static str {
        match self {
            Field::Cell => "objcell_id",
            Field::Origin => "origin",
            Field::Quat => "quat",
            Field::Velocity => "m_velocityVector",
            Field::Acceleration => "m_accelerationVector",
            Field::Omega => "m_omegaVector",
            Field::CachedVelocity => "cached_velocity",
            Field::TransientState => "transient_state",
            Field::ContactPlane => "contact_plane",
            Field::ContactPlaneCell => "contact_plane_cell_id",
            Field::SlidingNormal => "sliding_normal",
            Field::UpdateTime => "update_time",
            Field::State => "state",
            Field::Tick(part) => TICK_PARTS[usize::from(part)],
        }
    }

    /// Its bits, for the tests that every frame makes: a [`Reading`] costs several times as much.
    #[inline]
    pub fn bits(self, state: &State) -> Option<[u32; 4]> {
        let word = |Hex(word)| [word, 0, 0, 0];
        let three = |[x, y, z]: [f32; 3]| [x.to_bits(), y.to_bits(), z.to_bits(), 0];
        let four = |parts: [f32; 4]| parts.map(f32::to_bits);
        match self {
            Field::Cell => state.position.objcell_id.map(word),
            Field::Origin => state.position.origin.map(three),
            Field::Quat => state.position.quat.map(four),
            Field::Velocity => state.velocity.map(three),
            Field::Acceleration => state.acceleration.map(three),
            Field::Omega => state.omega.map(three),
            Field::CachedVelocity => state.cached_velocity.map(three),
            Field::TransientState => state.transient_state.map(word),
            Field::ContactPlane => state.contact_plane.map(four),
            Field::ContactPlaneCell => state.contact_plane_cell_id.map(word),
            Field::SlidingNormal => state.sliding_normal.map(three),
            Field::State => state.state.map(word),
            Field::Tick(_) => None,
            Field::UpdateTime => {
                (state.update_time.map(f64::to_bits)).map(|it| [it as u32, (it >> 32) as u32, 0, 0])
            }
        }
    }

    /// Those that both states have, and that are not the same in every bit.
    #[inline]
    pub fn differing(a: &State, b: &State) -> impl Iterator<Item = Field> {
        let differs = |it: &Field| (it.bits(a).zip(it.bits(b))).is_some_and(|(a, b)| a != b);
        Field::of_a_state().filter(differs)
    }

    pub fn read(self, state: &State) -> Option<Reading> {
        match self {
            Field::Cell => state.position.objcell_id.map(Reading::Id),
            Field::Origin => state.position.origin.map(Reading::Three),
            Field::Quat => state.position.quat.map(Reading::Four),
            Field::Velocity => state.velocity.map(Reading::Three),
            Field::Acceleration => state.acceleration.map(Reading::Three),
            Field::Omega => state.omega.map(Reading::Three),
            Field::CachedVelocity => state.cached_velocity.map(Reading::Three),
            Field::TransientState => state.transient_state.map(Reading::Flags),
            Field::ContactPlane => state.contact_plane.map(Reading::Four),
            Field::ContactPlaneCell => state.contact_plane_cell_id.map(Reading::Id),
            Field::SlidingNormal => state.sliding_normal.map(Reading::Three),
            Field::UpdateTime => state.update_time.map(Reading::Double),
            Field::State => state.state.map(Reading::Id),
            Field::Tick(_) => None,
        }
    }

    /// The transient bit that says this field is valid, for those that the commit copies from the
    /// transition whether they are or not.
    fn valid_flag(self) -> Option<Transient> {
        match self {
            Field::ContactPlane | Field::ContactPlaneCell => Some(Transient::CONTACT),
            Field::SlidingNormal => Some(Transient::SLIDING),
            _ => None,
        }
    }

    /// Whether the commit copies it from the transition, which may have held it for many frames.
    pub fn is_pooled(self) -> bool {
        self.valid_flag().is_some()
    }

    /// Whether `state` says that this field holds only a leftover.
    pub fn is_marked_invalid(self, state: &State) -> bool {
        self.valid_flag()
            .zip(state.transient_state)
            .is_some_and(|(flag, bits)| bits.0 & flag.bits() == 0)
    }
}

/// One value of a state or of a function vector.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Value")]
pub enum Reading {
    Id(Hex),
    /// `TransientState` bits.
    Flags(Hex),
    Single(f32),
    Three([f32; 3]),
    Four([f32; 4]),
    Double(f64),
    Other(Value),
}

impl Reading {
    /// Its `f32`s, if it is made of them.
    pub fn floats(&self) -> &[f32] {
        match self {
            Reading::Single(float) => std::slice::from_ref(float),
            Reading::Three(floats) => floats,
            Reading::Four(floats) => floats,
            _ => &[],
        }
    }

    pub fn is_finite(&self) -> bool {
        match self {
            Reading::Double(double) => double.is_finite(),
            _ => self.floats().iter().all(|float| float.is_finite()),
        }
    }
}

/// Equal in every bit, the sign of zero included.
impl PartialEq for Reading {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Reading::Id(a), Reading::Id(b)) | (Reading::Flags(a), Reading::Flags(b)) => a == b,
            (Reading::Double(a), Reading::Double(b)) => a.to_bits() == b.to_bits(),
            (Reading::Other(a), Reading::Other(b)) => a == b,
            _ => {
                let bits = |float: &f32| float.to_bits();
                let (ours, theirs) = (self.floats(), other.floats());
                !ours.is_empty() && ours.iter().map(bits).eq(theirs.iter().map(bits))
            }
        }
    }
}

impl Serialize for Reading {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Reading::Id(word) | Reading::Flags(word) => word.serialize(serializer),
            Reading::Single(float) => Real(*float).serialize(serializer),
            Reading::Double(double) => Real(*double).serialize(serializer),
            Reading::Other(value) => value.serialize(serializer),
            _ => serializer.collect_seq(self.floats().iter().copied().map(Real)),
        }
    }
}

/// JSON does not tell flags from an id, or a short `f64` from an `f32`: they are read as the latter.
impl From<Value> for Reading {
    fn from(value: Value) -> Self {
        let reals = Vec::<Real<f64>>::deserialize(&value).unwrap_or_default();
        let floats: Vec<f32> = reals.iter().map(|real| narrow(real.0)).collect();
        let is_real = value.is_f64() || value.is_string();
        match (&floats[..], Real::<f64>::deserialize(&value)) {
            (&[x, y, z], _) => Reading::Three([x, y, z]),
            (&[a, b, c, d], _) => Reading::Four([a, b, c, d]),
            (_, Ok(Real(wide))) if is_real => match narrow(wide) {
                short if short.to_string() == wide.to_string() => Reading::Single(short),
                _ => Reading::Double(wide),
            },
            _ => Hex::deserialize(&value).map_or(Reading::Other(value), Reading::Id),
        }
    }
}

/// A value that is not the same, to the bit, on both sides.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Difference {
    /// A state's field, with "of" and an id unless it is the mover's, or a path in an `out`.
    pub field: Cow<'static, str>,
    #[schemars(with = "Value")]
    pub expected: Reading,
    #[schemars(with = "Value")]
    pub actual: Reading,
    /// How far apart they are, for values that have a distance.
    pub distance: Option<f64>,
    pub unit: Cow<'static, str>,
    pub within_tolerance: bool,
}

impl Difference {
    /// Of two values with no unit. `tolerance` is a share of the expected one, or of 1 if that is more.
    pub fn between(path: String, expected: Reading, actual: Reading, tolerance: f64) -> Self {
        let widen = |reading: &Reading| match reading {
            Reading::Double(double) => vec![*double],
            _ => reading.floats().iter().copied().map(f64::from).collect(),
        };
        let (ours, theirs) = (widen(&expected), widen(&actual));
        let gaps = ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs());
        let distance =
            (gaps.reduce(f64::max)).filter(|_| actual.is_finite() && expected.is_finite());
        let is_near =
            |(ours, theirs): (&f64, &f64)| (ours - theirs).abs() <= tolerance * ours.abs().max(1.0);
        Difference {
            field: path.into(),
            within_tolerance: distance.is_some() && ours.iter().zip(&theirs).all(is_near),
            expected,
            actual,
            distance,
            unit: "".into(),
        }
    }
}
