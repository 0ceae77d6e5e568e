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

/// Those of a polygon. They are held in place, so that a record stays cheap to copy.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(from = "Vec<Point>")]
pub struct Corners {
    first: [Vec3; 12],
    count: usize,
}

impl From<Vec<Point>> for Corners {
    fn from(points: Vec<Point>) -> Self {
        Corners {
            first: std::array::from_fn(|index| points.get(index).map_or(Vec3::ZERO, |it| it.0)),
            count: points.len(),
        }
    }
}

impl Corners {
    /// `None` if there are more than it holds.
    pub fn all(&self) -> Option<&[Vec3]> {
        self.first.get(..self.count)
    }
}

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
