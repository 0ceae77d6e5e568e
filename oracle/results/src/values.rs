//! Values as a person wants to read them.

use asheron_formats::Provenance;
use asheron_scenario::{Hex, State};

use crate::fields::{Difference, Field, Reading};

const TRANSIENT_FLAGS: [&str; 9] = [
    "CONTACT",
    "ON_WALKABLE",
    "SLIDING",
    "WATER_CONTACT",
    "STATIONARY_FALL",
    "STATIONARY_STOP",
    "STATIONARY_STUCK",
    "ACTIVE",
    "CHECK_ETHEREAL",
];

/// Where a mover is and what it is doing, on one line.
pub fn state(state: &State) -> String {
    let shown = [
        ("cell ", Field::Cell),
        ("origin ", Field::Origin),
        ("velocity ", Field::Velocity),
        ("", Field::TransientState),
    ];
    let show = |(label, field): (&str, Field)| {
        Some(label.to_owned() + &reading(&field.read(state)?, false))
    };
    let parts: Vec<_> = shown.into_iter().filter_map(show).collect();
    parts.join(", ")
}

/// The heading of the side that a verdict rests on.
pub fn expected_side(source: Provenance) -> &'static str {
    match source {
        Provenance::Retail => "retail (recorded)",
        Provenance::Reference => "retail (reference)",
        Provenance::Physics => "retail (physics)",
        Provenance::Build => "the trace (build)",
    }
}

/// The heading of the side that is judged.
pub fn actual_side(expected: Provenance, actual: Provenance) -> &'static str {
    match (expected, actual) {
        (_, Provenance::Build) => "your build",
        (Provenance::Physics, _) => "the file (physics)",
        _ => "physics",
    }
}

pub fn flags(bits: Hex) -> String {
    let name = |bit: usize| match TRANSIENT_FLAGS.get(bit) {
        Some(name) => (*name).to_owned(),
        None => format!("0x{:X}", 1u32 << bit),
    };
    let names: Vec<_> = (0..32)
        .filter(|bit| bits.0 >> bit & 1 == 1)
        .map(name)
        .collect();
    if names.is_empty() {
        "none".to_owned()
    } else {
        names.join(" ")
    }
}

/// Floats have four decimals, unless all their digits are asked for.
pub fn reading(reading: &Reading, all_digits: bool) -> String {
    let float = |float: &f32| {
        if all_digits || float.abs() > 1e7 {
            format!("{float:?}")
        } else {
            format!("{float:.4}")
        }
    };
    match reading {
        Reading::Id(id) => id.to_string(),
        Reading::Flags(bits) => flags(*bits),
        Reading::Double(double) => format!("{double:?}"),
        Reading::Other(value) => value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned),
        _ => reading
            .floats()
            .iter()
            .map(float)
            .collect::<Vec<_>>()
            .join(" "),
    }
}

pub fn bits(reading: &Reading) -> String {
    match reading {
        Reading::Double(double) => format!("0x{:016X}", double.to_bits()),
        _ => {
            let words = reading
                .floats()
                .iter()
                .map(|float| Hex(float.to_bits()).to_string());
            words.collect::<Vec<_>>().join(" ")
        }
    }
}

/// Whether the decimals alone would not show the difference.
pub fn looks_alike(difference: &Difference) -> bool {
    let raw = difference
        .expected
        .floats()
        .iter()
        .zip(difference.actual.floats());
    let widest = raw
        .map(|(a, b)| f64::from((a - b).abs()))
        .reduce(f64::max)
        .or(difference.distance);
    difference.actual.is_finite() && widest.is_some_and(|gap| gap < 2e-4)
}

/// The size of a difference: a distance, float steps, or the flags that changed.
pub fn size(difference: &Difference) -> String {
    if let (Reading::Flags(Hex(ours)), Reading::Flags(Hex(theirs))) =
        (&difference.expected, &difference.actual)
    {
        let changes = [("lacks", ours & !theirs), ("adds", theirs & !ours)];
        let changes = changes.iter().filter(|(_, bits)| *bits != 0);
        return changes
            .map(|(verb, bits)| format!("{verb} {}", flags(Hex(*bits))))
            .collect::<Vec<_>>()
            .join(", ");
    }
    if !difference.actual.is_finite() {
        return "not finite".to_owned();
    }
    let pairs = difference
        .expected
        .floats()
        .iter()
        .zip(difference.actual.floats());
    let steps = pairs.map(|(a, b)| ordinal(*a).abs_diff(ordinal(*b))).max();
    match (steps, difference.distance) {
        (Some(0), _) => "the sign of zero".to_owned(),
        (Some(steps @ ..100), _) => count(steps as usize, "float step"),
        (_, Some(distance)) => quantity(distance, &difference.unit),
        _ => String::new(),
    }
}

/// A float's place among all floats, where both zeros are 0.
fn ordinal(float: f32) -> i64 {
    let magnitude = i64::from(float.abs().to_bits());
    if float < 0.0 { -magnitude } else { magnitude }
}

/// `9.2 cm` for 0.092 of `m`.
pub fn quantity(amount: f64, unit: &str) -> String {
    let prefixes: &[(f64, &str)] = match unit {
        "m" | "m/s" | "m/s²" => &[(1.0, ""), (1e-2, "c"), (1e-3, "m"), (1e-6, "µ")],
        "s" => &[(1.0, ""), (1e-3, "m"), (1e-6, "µ")],
        _ => &[],
    };
    let text = match prefixes
        .iter()
        .find(|(scale, _)| (*scale..1e7).contains(&amount))
    {
        Some((scale, prefix)) => {
            format!("{} {prefix}{unit}", (amount / scale * 10.0).round() / 10.0)
        }
        None if amount == 0.0 => format!("0 {unit}"),
        None if (1e-3..1e7).contains(&amount) => format!("{amount:.4} {unit}"),
        None => format!("{amount:.1e} {unit}"),
    };
    text.trim_end().to_owned()
}

/// A ledger's error in a field.
pub fn error_size(field: &str, error: f32) -> String {
    match field {
        _ if !error.is_finite() => "an amount that is not finite".to_owned(),
        "origin" => quantity(error.into(), "m"),
        "transient_state" => count(error as usize, "flag"),
        _ => quantity(error.into(), ""),
    }
}

/// `1 frame`, `31,454 frames`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", indicatif::HumanCount(number as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distances_take_the_unit_that_suits_them() {
        assert_eq!(quantity(0.092, "m"), "9.2 cm");
        assert_eq!(quantity(0.0015, "m/s"), "1.5 mm/s");
        assert_eq!(quantity(12.0, "m"), "12 m");
        assert_eq!(quantity(0.25, ""), "0.2500");
    }

    #[test]
    fn unknown_flags_are_kept() {
        assert_eq!(flags(Hex(0x1083)), "CONTACT ON_WALKABLE ACTIVE 0x1000");
    }
}
