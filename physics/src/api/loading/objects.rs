//! What a loader has made, and what it could not.

use std::fmt;

use super::StaticKind;
use crate::geometry::{Part, Sphere};
use crate::math::{self, F32};
use crate::object::{PhysicsObj, Setup};
use crate::{CellId, Error, Frame, Handle, Object, Position, State, World};

/// A static object that a loader has put in a world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placed {
    /// Its name in the world.
    pub handle: Handle,
    /// Why it is there.
    pub kind: StaticKind,
    /// The id of its setup or gfxobj.
    pub model: u32,
    /// Where it stands.
    pub position: Position,
    /// What kind of thing it is.
    pub state: State,
    /// Only scenery has another than 1.
    pub scale: f32,
    /// It has a physics BSP tree, a cylsphere or a sphere.
    pub is_solid: bool,
}

/// Something that a loader went on without.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Skipped {
    /// The cell of an object or a building, or the room or landblock that is itself affected. A
    /// landblock's id ends in `FFFF`.
    pub cell: CellId,
    /// For an object or a building, the id of its setup or gfxobj.
    pub model: Option<u32>,
    /// Why.
    pub cause: String,
    /// A record cannot be used. Otherwise the files just lack it, and retail goes without it too.
    pub is_damage: bool,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cell, cause, .. } = self;
        match self.model {
            Some(model) => write!(f, "object {model:#010X} in cell {cell}: {cause}"),
            None if cell.number() == 0xFFFF => write!(f, "landblock {:04X}: {cause}", cell.0 >> 16),
            None => write!(f, "cell {cell}: {cause}"),
        }
    }
}

/// What retail makes of a setup or a gfxobj.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model {
    /// As they are posed in a new object.
    pub parts: Vec<ModelPart>,
    /// A setup's own, or the sphere of a gfxobj.
    pub sorting_sphere: Sphere,
}

/// One part of a [`Model`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ModelPart {
    /// Its `gfxobj` is the one that the setup names.
    pub part: Part,
    /// The gfxobj that collides in its place: the first level of its degrade table, or itself.
    pub solid: u32,
    /// It is drawn as a billboard.
    pub always_2d: bool,
}

pub(super) fn model_id(object: &PhysicsObj) -> u32 {
    let file = object.part_array.as_ref().and_then(|it| it.file());
    file.map_or(0, |file| file.id)
}

/// An object's setup, in the pose that its parts have now.
pub(super) fn posed_setup(object: &PhysicsObj) -> Option<Setup> {
    let part_array = object.part_array.as_ref()?;
    let mut setup = Setup::clone(part_array.setup.as_ref()?);
    let pose = (part_array.sequence.as_ref()).and_then(|it| it.get_curr_animframe());
    for (part, frame) in setup.parts.iter_mut().zip(pose.unwrap_or_default()) {
        part.frame = *frame;
    }
    Some(setup)
}

impl Placed {
    pub(super) fn of(object: &PhysicsObj, kind: StaticKind) -> Self {
        let state = object.body.state;
        Self {
            handle: object.handle,
            kind,
            model: model_id(object),
            position: object.position.into(),
            state,
            scale: object.scale.0,
            is_solid: state.contains(State::HAS_PHYSICS_BSP)
                || !(object.cylspheres().is_empty() && object.spheres().is_empty()),
        }
    }
}

impl Model {
    pub(super) fn of(setup: &Setup) -> Self {
        let named = setup.file.iter().flat_map(|file| &file.parts);
        let parts = setup.parts.iter().zip(named).map(|(made, &(id, scale))| {
            let Position {
                origin, rotation, ..
            } = Position::from(math::Position {
                objcell_id: CellId::NONE,
                frame: made.frame,
            });
            let mut part = Part::new(id, Frame { origin, rotation });
            part.scale = scale.into();
            ModelPart {
                part,
                solid: made.gfxobj.id,
                always_2d: made.gfxobj.always_2d,
            }
        });
        Self {
            parts: parts.collect(),
            sorting_sphere: Sphere {
                center: setup.sorting_sphere.center.into(),
                radius: setup.sorting_sphere.radius.0,
            },
        }
    }
}

impl World {
    /// Adds an object as retail adds a scattered tree or rock: it enters its cells at scale 1, and
    /// then each part grows where it stands.
    ///
    /// # Errors
    /// As for [`Self::add_object`].
    pub fn add_scattered(&mut self, object: &Object) -> Result<Handle, Error> {
        let mut unscaled = object.clone();
        // A scale that cannot be right stays, to be refused.
        if object.scale.is_finite() && object.scale > 0.0 {
            unscaled.scale = 1.0;
        }
        let handle = self.add_object(&unscaled)?;
        if let Some(mut added) = self.scene.objects.take(handle) {
            added.set_scale_static(F32(object.scale));
            self.scene.objects.put_back(added);
        }
        Ok(handle)
    }

    /// Puts the objects that a cell lists in the order given. Any others keep theirs, and go last.
    #[doc(hidden)]
    pub fn set_order(&mut self, cell: CellId, order: &[Handle]) {
        if let Some(cell) = crate::cells::ObjCell::get_visible(&self.scene, cell) {
            let place = |listed: &Handle| order.iter().position(|it| it == listed);
            let list = &mut self.scene.contents_mut(cell).shadow_object_list;
            list.sort_by_key(|listed| place(listed).unwrap_or(order.len()));
        }
    }
}
