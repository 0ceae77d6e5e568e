//! The weenie of a character, from its skills and its burden.

use super::formulas;
use crate::object::Weenie;

/// Twice gravity.
const SPEED_SQUARED_PER_METRE: f64 = 19.6;

/// A [`Weenie`] for the local player, who runs and jumps by retail's [`formulas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Character {
    /// The Run skill.
    pub run_skill: i32,
    /// The Jump skill.
    pub jump_skill: i32,
    /// Each point carries 150 units of burden freely.
    pub strength: i32,
    /// Each adds 30 to that, up to five.
    pub encumb_augmentations: i32,
    /// What it carries.
    pub burden: i32,
    /// With none left, both skills count as 0.
    pub stamina: i32,
}

impl Character {
    /// A rested character of strength 100 who carries nothing.
    pub fn new(run_skill: i32, jump_skill: i32) -> Self {
        Self {
            run_skill,
            jump_skill,
            strength: 100,
            encumb_augmentations: 0,
            burden: 0,
            stamina: 100,
        }
    }

    fn load(&self) -> f32 {
        let capacity = formulas::encumbrance_capacity(self.strength, self.encumb_augmentations);
        formulas::load(capacity, self.burden) as f32
    }

    fn usable(&self, skill: i32) -> i32 {
        if self.stamina == 0 { 0 } else { skill }
    }
}

impl Weenie for Character {
    fn is_player(&self) -> bool {
        true
    }

    fn is_the_player(&self) -> bool {
        true
    }

    fn is_creature(&self) -> bool {
        true
    }

    fn run_rate(&self) -> Option<f32> {
        Some(formulas::get_run_rate(self.load(), self.usable(self.run_skill), 1.0) as f32)
    }

    fn jump_velocity(&self, extent: f32) -> Option<f32> {
        let skill = self.usable(self.jump_skill);
        let height = formulas::get_jump_height(self.load(), skill, extent, 1.0);
        Some((height * SPEED_SQUARED_PER_METRE).sqrt() as f32)
    }

    fn can_jump(&self, _extent: f32) -> bool {
        self.load() < 2.0
    }

    fn jump_stamina_cost(&self, extent: f32) -> Option<i32> {
        Some(formulas::jump_stamina_cost(extent, self.load(), false) as i32)
    }
}
