//! Putting an object somewhere.

use glam::Vec2;

use super::{Error, ObjectMut, Position};
use crate::PlaceFlags;
use crate::math::F32;
use crate::object::{self, SetPositionError, SetPositionStruct};

/// Random spots to try, under [`PlaceFlags::SCATTER`] or [`PlaceFlags::RANDOM_SCATTER`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Scatter {
    /// How far from the position a spot may be, along X and along Y.
    pub reach: Vec2,
    /// How many spots to try.
    pub tries: u8,
    /// The same seed gives the same spots. They are not retail's, whose generator is shared.
    pub seed: u64,
}

impl ObjectMut<'_> {
    /// Puts it at a position, whose cell may be a wrong one nearby, and stands it on any floor there.
    ///
    /// If no loaded cell holds the position, this succeeds and the object is lost, as in retail.
    ///
    /// # Errors
    /// There is no room, and it stays where it was.
    pub fn set_position(&mut self, position: Position, flags: PlaceFlags) -> Result<(), Error> {
        self.scatter_to(position, flags, Scatter::default())
    }

    /// Like [`Self::set_position`], with random spots to try if the flags ask for them.
    ///
    /// # Errors
    /// There is no room at any spot tried.
    pub fn scatter_to(
        &mut self,
        position: Position,
        flags: PlaceFlags,
        scatter: Scatter,
    ) -> Result<(), Error> {
        let Scatter { reach, tries, seed } = scatter;
        let scatter = object::Scatter {
            xrad: F32(reach.x),
            yrad: F32(reach.y),
            num_tries: tries.into(),
            seed,
        };
        let (object, scene, pool) = self.split();
        let outcome = object.set_position(
            scene,
            pool,
            &SetPositionStruct {
                pos: position.into(),
                flags,
                scatter,
            },
        );
        self.world.within_limits()?;
        match outcome {
            SetPositionError::Ok => Ok(()),
            SetPositionError::GeneralFailure | SetPositionError::NoValidPosition => {
                Err(Error::NoRoom)
            }
            SetPositionError::NoCell => Err(Error::NoCell),
            SetPositionError::Collided => Err(Error::Collided),
        }
    }

    /// Readies it for a teleport: ends its glide, its following, its constraint and its collisions.
    pub fn teleport_hook(&mut self) {
        let (object, scene, _) = self.split();
        object.teleport_hook(scene);
    }
}
