//! The game's side of an object.

use asheron_physics::Character;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::value::flag;

/// The game's answers about an object. Only the local player's answers questions about running and
/// jumping.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Weenie {
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub is_player: bool,
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub is_creature: bool,
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub is_pk: bool,
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub is_pk_lite: bool,
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub is_impenetrable: bool,
    /// The local player, and not just any.
    #[serde(with = "flag")]
    #[cfg_attr(feature = "schema", schemars(with = "flag::Schema"))]
    pub is_the_player: bool,
    pub run_skill: i32,
    pub jump_skill: i32,
    pub strength: i32,
    pub encumb_augmentations: i32,
    pub burden: i32,
    pub stamina: i32,
}

impl Default for Weenie {
    /// It says no to every question, and is rested and unburdened.
    fn default() -> Self {
        let rested = Character::new(0, 0);
        Weenie {
            is_player: false,
            is_creature: false,
            is_pk: false,
            is_pk_lite: false,
            is_impenetrable: false,
            is_the_player: false,
            run_skill: rested.run_skill,
            jump_skill: rested.jump_skill,
            strength: rested.strength,
            encumb_augmentations: rested.encumb_augmentations,
            burden: rested.burden,
            stamina: rested.stamina,
        }
    }
}

impl Weenie {
    /// The local player, rested and unburdened.
    pub fn the_player(run_skill: i32, jump_skill: i32) -> Self {
        Weenie {
            is_player: true,
            is_creature: true,
            is_the_player: true,
            run_skill,
            jump_skill,
            ..Weenie::default()
        }
    }

    /// Whether it says more than collision asks.
    pub fn has_qualities(&self) -> bool {
        self.qualities() != Weenie::default().qualities()
    }

    fn qualities(&self) -> [(&'static str, i32); 7] {
        [
            ("is_the_player", self.is_the_player.into()),
            ("run_skill", self.run_skill),
            ("jump_skill", self.jump_skill),
            ("strength", self.strength),
            ("encumb_augmentations", self.encumb_augmentations),
            ("burden", self.burden),
            ("stamina", self.stamina),
        ]
    }

    fn character(&self) -> Option<Character> {
        let mut character = Character::new(self.run_skill, self.jump_skill);
        character.strength = self.strength;
        character.encumb_augmentations = self.encumb_augmentations;
        character.burden = self.burden;
        character.stamina = self.stamina;
        self.is_the_player.then_some(character)
    }
}

// The qualities go together or not at all, so that an adapter need know no defaults.
impl Serialize for Weenie {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let flags = [
            ("is_player", self.is_player),
            ("is_creature", self.is_creature),
            ("is_pk", self.is_pk),
            ("is_pk_lite", self.is_pk_lite),
            ("is_impenetrable", self.is_impenetrable),
        ];
        let mut fields = serializer.serialize_map(None)?;
        for (name, flag) in flags {
            fields.serialize_entry(name, &u8::from(flag))?;
        }
        for (name, number) in self.qualities().iter().filter(|_| self.has_qualities()) {
            fields.serialize_entry(name, number)?;
        }
        fields.end()
    }
}

impl asheron_physics::Weenie for Weenie {
    fn is_player(&self) -> bool {
        self.is_player
    }

    fn is_creature(&self) -> bool {
        self.is_creature
    }

    fn is_pk(&self) -> bool {
        self.is_pk
    }

    fn is_pk_lite(&self) -> bool {
        self.is_pk_lite
    }

    fn is_impenetrable(&self) -> bool {
        self.is_impenetrable
    }

    fn is_the_player(&self) -> bool {
        self.is_the_player
    }

    fn run_rate(&self) -> Option<f32> {
        self.character()?.run_rate()
    }

    fn jump_velocity(&self, extent: f32) -> Option<f32> {
        self.character()?.jump_velocity(extent)
    }

    fn can_jump(&self, extent: f32) -> bool {
        self.character().is_some_and(|it| it.can_jump(extent))
    }

    fn jump_stamina_cost(&self, extent: f32) -> Option<i32> {
        self.character()?.jump_stamina_cost(extent)
    }
}
