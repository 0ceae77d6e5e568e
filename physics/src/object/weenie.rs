//! The questions that the physics asks of the game's side of an object.

use std::fmt::Debug;

/// The game's side of an object, which retail calls its weenie. Every answer has a default.
pub trait Weenie: Debug + Send + Sync {
    /// Players pass through each other, unless both are killers of one kind or one is impenetrable.
    fn is_player(&self) -> bool {
        false
    }

    /// Whether it is the local player, whose commands are interpreted afresh on landing, and when
    /// the run key or the run rate changes. Pressing an object's keys has the same effect.
    fn is_the_player(&self) -> bool {
        false
    }

    /// Nobody stands on a creature's spheres, and only creatures take off with their own speed.
    fn is_creature(&self) -> bool {
        false
    }

    /// Whether a player is a player killer.
    fn is_pk(&self) -> bool {
        false
    }

    /// Whether a player is a "lite" player killer.
    fn is_pk_lite(&self) -> bool {
        false
    }

    /// Whether a player is solid to every other.
    fn is_impenetrable(&self) -> bool {
        false
    }

    /// Whether it is put exactly where asked, room or no room: a hook, a storage chest or a corpse.
    fn is_placed_by_force(&self) -> bool {
        false
    }

    /// Whether a player may enter any house.
    fn can_bypass_move_restrictions(&self) -> bool {
        false
    }

    /// The object's id, by which a house knows its guests.
    fn guest_id(&self) -> u32 {
        0
    }

    /// Whether this house lets a player into its cells.
    fn admits(&self, _guest: &dyn Weenie) -> bool {
        false
    }

    /// The multiple of 4 m/s at which it runs, if known. See [`crate::formulas::get_run_rate`].
    fn run_rate(&self) -> Option<f32> {
        None
    }

    /// Its upward speed for a jump charged from 0 to 1, if known.
    fn jump_velocity(&self, _extent: f32) -> Option<f32> {
        None
    }

    /// Whether it is light enough to jump.
    fn can_jump(&self, _extent: f32) -> bool {
        true
    }

    /// The stamina that a jump costs, or `None` if it cannot be paid.
    fn jump_stamina_cost(&self, _extent: f32) -> Option<i32> {
        Some(0)
    }
}

bitflags::bitflags! {
    /// A [`Weenie`] with fixed answers to the five questions that collision asks.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct WeenieFlags: u8 {
        /// [`Weenie::is_player`].
        const PLAYER = 1;
        /// [`Weenie::is_creature`].
        const CREATURE = 2;
        /// [`Weenie::is_pk`].
        const PK = 4;
        /// [`Weenie::is_pk_lite`].
        const PK_LITE = 8;
        /// [`Weenie::is_impenetrable`].
        const IMPENETRABLE = 16;
    }
}

impl Weenie for WeenieFlags {
    fn is_player(&self) -> bool {
        self.contains(Self::PLAYER)
    }

    fn is_creature(&self) -> bool {
        self.contains(Self::CREATURE)
    }

    fn is_pk(&self) -> bool {
        self.contains(Self::PK)
    }

    fn is_pk_lite(&self) -> bool {
        self.contains(Self::PK_LITE)
    }

    fn is_impenetrable(&self) -> bool {
        self.contains(Self::IMPENETRABLE)
    }
}
