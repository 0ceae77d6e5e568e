//! An object's state as a trace reports it.

use std::fmt;

use asheron_physics::Transient;
use serde::de::{self, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Hex, Position};

/// An object after a frame. An absent field is unknown, not zero; unknown fields are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct State {
    #[serde(rename = "m_position", skip_serializing_if = "StatePosition::is_empty")]
    pub position: StatePosition,
    #[serde(rename = "m_velocityVector")]
    #[serde(with = "floats", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[Real<f64>; 3]>"))]
    pub velocity: Option<[f32; 3]>,
    #[serde(rename = "m_accelerationVector")]
    #[serde(with = "floats", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[Real<f64>; 3]>"))]
    pub acceleration: Option<[f32; 3]>,
    #[serde(rename = "m_omegaVector")]
    #[serde(with = "floats", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[Real<f64>; 3]>"))]
    pub omega: Option<[f32; 3]>,
    #[serde(with = "floats", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[Real<f64>; 3]>"))]
    pub cached_velocity: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transient_state: Option<Hex>,
    #[serde(with = "floats", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[Real<f64>; 4]>"))]
    pub contact_plane: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contact_plane_cell_id: Option<Hex>,
    #[serde(with = "floats", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[Real<f64>; 3]>"))]
    pub sliding_normal: Option<[f32; 3]>,
    #[serde(with = "time", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<Real<f64>>"))]
    pub update_time: Option<f64>,
    /// `PhysicsState` bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<Hex>,
}

impl State {
    /// One of which only the position is known.
    pub fn at(position: impl Into<StatePosition>) -> Self {
        State {
            position: position.into(),
            ..State::default()
        }
    }

    pub fn flags(&self) -> Option<Transient> {
        Some(Transient::from_bits_retain(self.transient_state?.0))
    }

    /// Whether all of these flags are known to be set.
    pub fn has(&self, flags: Transient) -> bool {
        self.flags().is_some_and(|own| own.contains(flags))
    }
}

/// As much of the mover's position as a source reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct StatePosition {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub objcell_id: Option<Hex>,
    #[serde(with = "floats", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[Real<f64>; 3]>"))]
    pub origin: Option<[f32; 3]>,
    /// `[w, x, y, z]`
    #[serde(with = "floats", skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "schema", schemars(with = "Option<[Real<f64>; 4]>"))]
    pub quat: Option<[f32; 4]>,
}

impl From<Position> for StatePosition {
    fn from(position: Position) -> Self {
        StatePosition {
            objcell_id: Some(position.objcell_id),
            origin: Some(position.origin),
            quat: Some(position.quat),
        }
    }
}

impl StatePosition {
    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A JSON number, or one of the three strings that stand for what JSON cannot write.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Real<T>(pub T);

impl<T: Copy + Into<f64> + Serialize> Serialize for Real<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.into() {
            f64::INFINITY => serializer.serialize_str("Infinity"),
            f64::NEG_INFINITY => serializer.serialize_str("-Infinity"),
            wide if wide.is_nan() => serializer.serialize_str("NaN"),
            _ => self.0.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Real<f64> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RealVisitor).map(Real)
    }
}

impl<'de> Deserialize<'de> for Real<f32> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Real::<f64>::deserialize(deserializer).map(|wide| Real(narrow(wide.0)))
    }
}

struct RealVisitor;

impl Visitor<'_> for RealVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, \"NaN\", \"Infinity\" or \"-Infinity\"")
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    /// What serde_json and JavaScript write for a float that is not finite.
    fn visit_unit<E: de::Error>(self) -> Result<f64, E> {
        Ok(f64::NAN)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        match text {
            "NaN" => Ok(f64::NAN),
            "Infinity" => Ok(f64::INFINITY),
            "-Infinity" => Ok(f64::NEG_INFINITY),
            _ => Err(E::invalid_value(Unexpected::Str(text), &self)),
        }
    }
}

/// The `f32` nearest to the decimal that was read as `wide`.
///
/// A cast alone rounds twice, which goes wrong where `wide` fell exactly between two `f32`s, as
/// 7.038531e-26 does.
pub fn narrow(wide: f64) -> f32 {
    const DROPPED_BITS: u64 = (1 << 29) - 1;
    const HALF_A_STEP: u64 = 1 << 28;
    if wide.to_bits() & DROPPED_BITS == HALF_A_STEP {
        wide.to_string().parse().unwrap_or(wide as f32)
    } else {
        wide as f32
    }
}

mod floats {
    use super::*;

    pub fn serialize<S: Serializer, const N: usize>(
        floats: &Option<[f32; N]>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        let reals = floats.map(|floats| floats.map(Real));
        reals.as_ref().map(|reals| &reals[..]).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>, const N: usize>(
        deserializer: D,
    ) -> Result<Option<[f32; N]>, D::Error>
    where
        [Real<f64>; N]: Deserialize<'de>,
    {
        let reals = Option::<[Real<f64>; N]>::deserialize(deserializer)?;
        Ok(reals.map(|reals| reals.map(|real| narrow(real.0))))
    }
}

mod time {
    use super::*;

    pub fn serialize<S: Serializer>(time: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
        time.map(Real).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<f64>, D::Error> {
        Ok(Option::<Real<f64>>::deserialize(input)?.map(|real| real.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(json: &str) -> State {
        serde_json::from_str(json).unwrap()
    }

    #[test]
    fn awkward_floats_keep_their_bits() {
        let awkward = [-0.0, 7.038531e-26, f32::NEG_INFINITY, f32::NAN];
        let state = State {
            contact_plane: Some(awkward),
            ..State::default()
        };
        let back = read(&serde_json::to_string(&state).unwrap());
        let bits = |plane: [f32; 4]| plane.map(f32::to_bits);
        assert_eq!(back.contact_plane.map(bits), Some(bits(awkward)));
    }

    #[test]
    fn absent_fields_are_unknown_and_extra_ones_ignored() {
        let state = read(r#"{"m_position": {"origin": [1, 2, 3], "mood": 1}, "hp": 9}"#);
        let mut expected = State::default();
        expected.position.origin = Some([1.0, 2.0, 3.0]);
        assert_eq!(state, expected);
    }
}
