//! What a build has to offer before it is sent a case that needs it.

use asheron_scenario::{Object, Scenario, WorldFile};
use strum::VariantArray;

/// A part of the protocol that a build may do without.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    VariantArray,
)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Offer {
    /// Scenarios with motion tables, skills, and commands to the motion layer.
    Keys,
    /// Scenarios in which other objects are updated, or the server sets a state or a position.
    Objects,
    /// `motion/1` cases.
    MotionCases,
}

impl Offer {
    /// Every one.
    pub const ALL: &[Offer] = Offer::VARIANTS;

    /// Those that a scenario cannot be played without.
    pub(crate) fn needed_by(scenario: &Scenario, world: &WorldFile) -> Vec<Offer> {
        if scenario.motion_case.is_some() {
            return vec![Offer::MotionCases];
        }
        let mover = [scenario.mover.object()];
        let objects = || world.objects.iter().chain(&scenario.objects).chain(&mover);
        let commands = || scenario.frames.iter().flat_map(|it| &it.commands);
        let is_animated = |it: &Object| {
            it.motion_table.is_some() || it.weenie.is_some_and(|it| it.has_qualities())
        };
        let keys = objects().any(is_animated) || commands().any(|it| !it.op.needs_a_world());
        let others = !scenario.updated.is_empty()
            || objects().any(|it| it.transient_state.is_some())
            || commands().any(|it| it.object.is_some() || it.op.needs_a_world());
        let needed = [(Offer::Keys, keys), (Offer::Objects, others)];
        needed
            .into_iter()
            .filter(|it| it.1)
            .map(|it| it.0)
            .collect()
    }
}
