//! The layers that a build may declare as its own.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// A group of retail's functions, as `oracle functions` gives it for each.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Layer {
    /// Vectors, frames, positions and landblock coordinates.
    Math,
    /// Spheres, cylspheres, polygons and BSP trees.
    Shapes,
    /// Terrain, buildings, indoor cells, and the search for cells.
    Cells,
    /// The sweep: stepping up and down, and sliding.
    Transition,
    /// The update of an object, its commit, and its registration in cells.
    Object,
    /// Root motion, jumps, interpolation, sticking and constraints.
    Motion,
}

impl Layer {
    /// Every layer, the lowest first.
    pub const ALL: &[Layer] = Layer::VARIANTS;
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use asheron_physics::probe::functions;

    use super::*;

    #[test]
    fn the_layers_are_those_of_the_registry() {
        let registered: BTreeSet<_> = functions().iter().map(|it| it.layer.clone()).collect();
        let ours: BTreeSet<_> = Layer::ALL.iter().map(Layer::to_string).collect();
        assert_eq!(ours, registered);
    }
}
