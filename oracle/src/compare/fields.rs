//! Two states, field by field.

use std::borrow::Cow;

use asheron_scenario::{Hex, State, StatePosition};
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::Tolerance;

const CONTACT: u32 = 0x1;
const SLIDING: u32 = 0x4;
const LANDBLOCK_METRES: f64 = 192.0;

/// A part of the mover's state that a trace can carry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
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
}

impl Field {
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
        }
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
        }
    }

    /// The transient bit that says this field is valid, for those that the commit copies from the
    /// transition whether they are or not.
    fn valid_flag(self) -> Option<u32> {
        match self {
            Field::ContactPlane | Field::ContactPlaneCell => Some(CONTACT),
            Field::SlidingNormal => Some(SLIDING),
            _ => None,
        }
    }

    /// Whether the commit copies it from the transition, which may have held it for many frames.
    pub(crate) fn is_pooled(self) -> bool {
        self.valid_flag().is_some()
    }

    /// Whether `state` says that this field holds only a leftover.
    pub(crate) fn is_marked_invalid(self, state: &State) -> bool {
        self.valid_flag()
            .zip(state.transient_state)
            .is_some_and(|(flag, bits)| bits.0 & flag == 0)
    }
}

/// One value of a state or of a function vector.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
        use asheron_scenario::Real;
        match self {
            Reading::Id(word) | Reading::Flags(word) => word.serialize(serializer),
            Reading::Single(float) => Real(*float).serialize(serializer),
            Reading::Double(double) => Real(*double).serialize(serializer),
            Reading::Other(value) => value.serialize(serializer),
            _ => serializer.collect_seq(self.floats().iter().copied().map(Real)),
        }
    }
}

/// A value that is not the same, to the bit, on both sides.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Difference {
    /// A state's field, or a path in a vector's `out`.
    pub field: Cow<'static, str>,
    #[schemars(with = "Value")]
    pub expected: Reading,
    #[schemars(with = "Value")]
    pub actual: Reading,
    /// How far apart they are, for values that have a distance.
    pub distance: Option<f64>,
    pub unit: &'static str,
    pub within_tolerance: bool,
}

/// Whether both states carry any one field.
pub(super) fn have_a_common_field(a: &State, b: &State) -> bool {
    Field::ALL
        .iter()
        .any(|field| field.read(a).is_some() && field.read(b).is_some())
}

/// The fields that both states carry and that differ, after a frame of `dt` seconds.
pub(crate) fn differences(
    expected: &State,
    actual: &State,
    dt: f64,
    tolerance: &Tolerance,
) -> Vec<(Field, Difference)> {
    let difference = |field: Field| {
        let (ours, theirs) = field.read(expected).zip(field.read(actual))?;
        // Retail makes a NaN now and then, and a build that has one there too is not at fault.
        if ours == theirs || !(ours.is_finite() || theirs.is_finite()) {
            return None;
        }
        let gap = gap(field, expected, actual, dt, tolerance);
        let difference = Difference {
            field: field.name().into(),
            expected: ours,
            actual: theirs,
            distance: gap
                .map(|gap| gap.distance)
                .filter(|distance| distance.is_finite()),
            unit: gap.map_or("", |gap| gap.unit),
            within_tolerance: gap.is_some_and(|gap| gap.distance <= gap.allowed),
        };
        Some((field, difference))
    };
    Field::ALL.into_iter().filter_map(difference).collect()
}

#[derive(Clone, Copy)]
struct Gap {
    distance: f64,
    allowed: f64,
    unit: &'static str,
}

fn gap(
    field: Field,
    expected: &State,
    actual: &State,
    dt: f64,
    tolerance: &Tolerance,
) -> Option<Gap> {
    let (ours, theirs) = field.read(expected).zip(field.read(actual))?;
    let (ours, theirs) = (ours.floats(), theirs.floats());
    let apart = distance(ours, theirs);
    let (distance, allowed, unit) = match field {
        Field::Cell | Field::TransientState | Field::ContactPlaneCell => return None,
        Field::Origin => (
            separation(&expected.position, &actual.position)?,
            tolerance.position,
            "m",
        ),
        Field::Velocity => (apart, tolerance.velocity, "m/s"),
        Field::Acceleration => (apart, tolerance.velocity, "m/s²"),
        Field::Omega => (apart, tolerance.velocity, "rad/s"),
        Field::CachedVelocity => {
            // A long frame is cut into ticks, and its last one may be short.
            let tick = if dt > 0.0 {
                dt.min(1.0 / 30.0)
            } else {
                1.0 / 30.0
            };
            (
                apart,
                tolerance.velocity.max(tolerance.position / tick),
                "m/s",
            )
        }
        Field::SlidingNormal => (apart, tolerance.direction, ""),
        Field::Quat => {
            // A quaternion and its negative are one rotation.
            let negated: Vec<f32> = theirs.iter().map(|part| -part).collect();
            (apart.min(distance(ours, &negated)), tolerance.direction, "")
        }
        Field::ContactPlane => match distance(&ours[..3], &theirs[..3]) {
            // Far from the landblock's corner, a slight tilt is a large `d`: so measure at the mover.
            tilt if tilt <= tolerance.direction => {
                let origin = expected.position.origin.unwrap_or_default();
                (
                    (height(ours, origin) - height(theirs, origin)).abs(),
                    tolerance.position,
                    "m",
                )
            }
            tilt => (tilt, tolerance.direction, ""),
        },
        Field::UpdateTime => (
            (expected.update_time? - actual.update_time?).abs(),
            tolerance.time,
            "s",
        ),
    };
    Some(Gap {
        distance,
        allowed,
        unit,
    })
}

fn distance(a: &[f32], b: &[f32]) -> f64 {
    let squares = a
        .iter()
        .zip(b)
        .map(|(&a, &b)| (f64::from(a) - f64::from(b)).powi(2));
    squares.sum::<f64>().sqrt()
}

fn height(plane: &[f32], point: [f32; 3]) -> f64 {
    let products = plane
        .iter()
        .zip(point)
        .map(|(&n, p)| f64::from(n) * f64::from(p));
    products.sum::<f64>() + f64::from(plane[3])
}

/// The metres between two origins, across landblocks where both cells are known.
pub(super) fn separation(a: &StatePosition, b: &StatePosition) -> Option<f64> {
    let (from, to) = a.origin.zip(b.origin)?;
    let mut offset = [0, 1, 2].map(|axis| f64::from(to[axis]) - f64::from(from[axis]));
    if let (Some(Hex(from @ 1..)), Some(Hex(to @ 1..))) = (a.objcell_id, b.objcell_id) {
        for (axis, (from, to)) in from
            .to_be_bytes()
            .into_iter()
            .zip(to.to_be_bytes())
            .take(2)
            .enumerate()
        {
            offset[axis] += (f64::from(to) - f64::from(from)) * LANDBLOCK_METRES;
        }
    }
    Some(offset.iter().map(|part| part * part).sum::<f64>().sqrt())
}
