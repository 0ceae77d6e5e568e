//! Values as a person wants to read them.

use std::borrow::Borrow;
use std::fmt::Display;

use asheron_formats::Provenance;
use asheron_physics::Transient;
use asheron_physics::quirks::{Quirk, Quirks};
use asheron_scenario::{Frame, Hex, MotionInput, State};

use crate::fields::{Difference, Field, Reading};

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
    join(shown.into_iter().filter_map(show))
}

/// A frame's input, as its scenario or its motion case has it.
pub fn input(frame: &Frame) -> String {
    let text = match frame.tick {
        Some(_) => serde_json::to_string(&MotionInput::from(frame)),
        None => serde_json::to_string(frame),
    };
    text.expect("it is plain data")
}

/// As `--allow` takes them.
pub fn quirk_list(quirks: Quirks) -> String {
    Vec::from_iter(quirks.iter().map(Quirk::name)).join(",")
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

/// What the side that is judged is called in a sentence, given where its trace is from.
pub fn judged_side(source: Provenance) -> &'static str {
    match source {
        Provenance::Build => "your build",
        Provenance::Physics => "the file",
        _ => "physics",
    }
}

pub fn flags(Hex(bits): Hex) -> String {
    let name = |bit: u32| match Transient::from_bits_retain(bit).iter_names().next() {
        Some((name, _)) => name.to_owned(),
        None => format!("0x{bit:X}"),
    };
    let set = (0..32).map(|at| bits & 1 << at).filter(|&bit| bit != 0);
    match bits {
        0 => "none".to_owned(),
        _ => Vec::from_iter(set.map(name)).join(" "),
    }
}

/// The expected value and the actual one, with as many digits as tell them apart.
pub fn sides(difference: &Difference) -> [String; 2] {
    let all_digits = looks_alike(difference);
    [&difference.expected, &difference.actual].map(|side| reading(side, all_digits))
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
        _ => Vec::from_iter(reading.floats().iter().map(float)).join(" "),
    }
}

pub fn bits(reading: &Reading) -> String {
    let word = |float: &f32| Hex(float.to_bits()).to_string();
    match reading {
        Reading::Double(double) => format!("0x{:016X}", double.to_bits()),
        _ => Vec::from_iter(reading.floats().iter().map(word)).join(" "),
    }
}

/// The two sides' floats, pair by pair.
fn pairs(difference: &Difference) -> impl Iterator<Item = (&f32, &f32)> {
    std::iter::zip(difference.expected.floats(), difference.actual.floats())
}

/// Whether the decimals alone would not show the difference.
pub fn looks_alike(difference: &Difference) -> bool {
    let gaps = pairs(difference).map(|(a, b)| f64::from((a - b).abs()));
    let widest = gaps.reduce(f64::max).or(difference.distance);
    difference.actual.is_finite() && widest.is_some_and(|gap| gap < 2e-4)
}

/// The size of a difference: a distance, float steps, or the flags that changed.
pub fn size(difference: &Difference) -> String {
    if let (Reading::Flags(Hex(ours)), Reading::Flags(Hex(theirs))) =
        (&difference.expected, &difference.actual)
    {
        let changes = [("lacks", ours & !theirs), ("adds", theirs & !ours)];
        let changes = changes.iter().filter(|(_, bits)| *bits != 0);
        return join(changes.map(|(verb, bits)| format!("{verb} {}", flags(Hex(*bits)))));
    }
    if !difference.actual.is_finite() {
        return "not finite".to_owned();
    }
    let steps = pairs(difference).map(|(a, b)| ordinal(*a).abs_diff(ordinal(*b)));
    match (steps.max(), difference.distance) {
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

/// A diverged frame's error in a field.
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
    format!("{} {noun}{plural}", thousands(number))
}

/// `31,454`
pub fn thousands(number: usize) -> String {
    indicatif::HumanCount(number as u64).to_string()
}

/// `a, b, c`
pub fn join(items: impl IntoIterator<Item = impl Display>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(", ")
}

/// Nothing at all where there is no value.
pub fn prefixed(prefix: &str, value: Option<impl Display>) -> String {
    value.map_or(String::new(), |value| format!("{prefix}{value}"))
}

/// `a, b and 3 more`
pub fn some_of(all: &[impl Borrow<str>], most: usize) -> String {
    let shown = all[..all.len().min(most)].join(", ");
    match all.len().saturating_sub(most) {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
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
