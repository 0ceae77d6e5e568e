//! How far apart two states are, field by field.

use asheron_formats::States;
use asheron_results::{Difference, Field, Tolerance};
use asheron_scenario::State;

use crate::space::separation;

/// Whether both sides carry any one field.
pub fn have_a_common_field(a: &States, b: &States) -> bool {
    let is_common = |field: &Field| field.bits(&a.mover).and(field.bits(&b.mover)).is_some();
    Field::ALL.iter().any(is_common) || a.motion.is_some() && b.motion.is_some()
}

/// The fields that both states carry and that differ, after a frame of `dt` seconds.
pub fn differences(
    expected: &State,
    actual: &State,
    dt: f64,
    tolerance: &Tolerance,
) -> Vec<(Field, Difference)> {
    let difference = |field: Field| {
        let (ours, theirs) = field.read(expected).zip(field.read(actual))?;
        // Retail makes a NaN now and then, and a build that has one there too is not at fault.
        if !(ours.is_finite() || theirs.is_finite()) {
            return None;
        }
        let gap = gap(
            field,
            [expected, actual],
            [ours.floats(), theirs.floats()],
            dt,
            tolerance,
        );
        let difference = Difference {
            field: field.name().into(),
            expected: ours,
            actual: theirs,
            distance: gap
                .map(|gap| gap.distance)
                .filter(|distance| distance.is_finite()),
            unit: gap.map_or("", |gap| gap.unit).into(),
            within_tolerance: gap.is_some_and(|gap| gap.distance <= gap.allowed),
        };
        Some((field, difference))
    };
    Field::differing(expected, actual)
        .filter_map(difference)
        .collect()
}

#[derive(Clone, Copy)]
struct Gap {
    distance: f64,
    allowed: f64,
    unit: &'static str,
}

fn gap(
    field: Field,
    [expected, actual]: [&State; 2],
    [ours, theirs]: [&[f32]; 2],
    dt: f64,
    tolerance: &Tolerance,
) -> Option<Gap> {
    let apart = distance(ours, theirs);
    let (distance, allowed, unit) = match field {
        Field::Cell
        | Field::TransientState
        | Field::ContactPlaneCell
        | Field::State
        | Field::Tick(_) => return None,
        Field::Origin => (separation(expected, actual)?, tolerance.position, "m"),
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
