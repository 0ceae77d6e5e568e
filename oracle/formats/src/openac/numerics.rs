//! .NET's `Vector3` and `Plane`. A capture spells their fields in small letters, and a dump in capitals.

use asheron_physics::glam::Vec3;
use serde::{Deserialize, Deserializer, de};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
pub struct Plane {
    #[serde(alias = "Normal", deserialize_with = "vector")]
    pub normal: Vec3,
    #[serde(alias = "D")]
    pub d: f32,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Point(#[serde(deserialize_with = "vector")] pub Vec3);

pub fn vector<'de, D: Deserializer<'de>>(input: D) -> Result<Vec3, D::Error> {
    #[derive(Deserialize)]
    struct Parts {
        #[serde(alias = "X")]
        x: f32,
        #[serde(alias = "Y")]
        y: f32,
        #[serde(alias = "Z")]
        z: f32,
    }
    let Parts { x, y, z } = Parts::deserialize(input)?;
    let vector = Some(Vec3::new(x, y, z)).filter(|vector| vector.is_finite());
    vector.ok_or_else(|| de::Error::custom("a number is too large for a 32-bit float"))
}
