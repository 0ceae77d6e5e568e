//! `CPhysicsObj`: an object's tick, its commit, its parts and its place in the cells.

mod collide;
mod commit;
mod creation;
mod flags;
mod gfxobj;
mod integrate;
mod managers;
mod part_creation;
mod parts;
mod placement;
mod reports;
mod shadows;
mod state;
#[cfg(test)]
mod tests;
mod tick;
mod velocity;
mod weenie;
mod world_entry;

use std::sync::Arc;

pub use flags::{PlaceFlags, State, Transient};
pub use gfxobj::GfxObj;
pub use part_creation::SetupFile;
pub use parts::{PartArray, PhysicsPart, Setup, SetupPart};
pub use placement::{Scatter, SetPositionError, SetPositionStruct};
pub use reports::{CollisionRecord, Report};
pub use tick::Physics;
pub use weenie::{Weenie, WeenieFlags};

use crate::annotation::{Fields, retail};
use crate::api::Stride;
use crate::cells::{CellRef, ShadowObj};
use crate::math::{CellId, F32, Frame, Plane, Position, Quat, Vec3};
use crate::motion::{AnimHooks, CommandInterpreter, MovementManager, PositionManager};
use crate::scene::{Handle, Scene};

/// The fields of an object that `set_velocity` touches, which is all that a sweep can change.
#[derive(Clone, Copy, Debug, Default, Fields)]
pub struct Body {
    pub state: State,
    pub transient_state: Transient,
    #[field("m_velocityVector")]
    pub velocity: Vec3,
    pub jumped_this_frame: bool,
    pub update_time: f64,
}

#[derive(Clone, Debug, Fields)]
#[field(irregular)]
pub struct PhysicsObj {
    #[field(skip)]
    pub handle: Handle,
    #[field(hex)]
    pub id: u32,
    #[field(flatten)]
    pub body: Body,
    #[field("m_position")]
    pub position: Position,
    pub cell: Option<CellRef>,
    #[field("m_accelerationVector")]
    pub acceleration: Vec3,
    #[field("m_omegaVector")]
    pub omega: Vec3,
    pub cached_velocity: Vec3,
    pub contact_plane: Plane,
    pub contact_plane_cell_id: CellId,
    pub sliding_normal: Vec3,
    pub elasticity: F32,
    pub friction: F32,
    #[field("m_scale")]
    pub scale: F32,
    pub player_distance: F32,
    pub colliding_with_environment: bool,
    /// The server's count of this object's teleports.
    pub teleport_timestamp: u16,
    pub part_array: Option<PartArray>,
    pub weenie_obj: Option<Arc<dyn Weenie>>,
    #[field(skip)]
    pub movement_manager: Option<MovementManager>,
    pub position_manager: Option<Box<PositionManager>>,
    #[field(skip)]
    pub last_move_was_autonomous: bool,
    #[field(skip)]
    pub anim_hooks: AnimHooks,
    /// Retail has one, for the local player.
    #[field(skip)]
    pub keyboard: Option<Box<CommandInterpreter>>,
    /// Only for drawing.
    #[field(skip)]
    pub stride: Stride,
    #[field(skip)]
    pub shadow_objects: Vec<ShadowObj>,
    #[field(skip)]
    pub collision_table: Vec<CollisionRecord>,
    /// What `holtburger-accel-cap` remembers.
    #[cfg(feature = "quirks")]
    #[field(skip)]
    pub walking_velocity: [f64; 2],
    /// What retail would have told the game, and whom, until the call into the library ends.
    #[field(skip)]
    pub reports: Vec<(Handle, Report)>,
}

impl Default for PhysicsObj {
    /// As retail's constructor leaves it.
    fn default() -> Self {
        Self {
            handle: Handle::default(),
            id: 0,
            body: Body {
                state: State::DEFAULT,
                ..Body::default()
            },
            position: Position::default(),
            cell: None,
            acceleration: Vec3::ZERO,
            omega: Vec3::ZERO,
            cached_velocity: Vec3::ZERO,
            contact_plane: Plane::default(),
            contact_plane_cell_id: CellId::NONE,
            sliding_normal: Vec3::ZERO,
            elasticity: F32(0.05),
            friction: F32(0.95),
            scale: F32::ONE,
            player_distance: F32(f32::MAX),
            colliding_with_environment: false,
            teleport_timestamp: 0,
            part_array: None,
            weenie_obj: None,
            movement_manager: None,
            position_manager: None,
            last_move_was_autonomous: false,
            anim_hooks: AnimHooks::default(),
            keyboard: None,
            stride: Stride::default(),
            shadow_objects: Vec::new(),
            collision_table: Vec::new(),
            #[cfg(feature = "quirks")]
            walking_velocity: [0.0; 2],
            reports: Vec::new(),
        }
    }
}

#[retail]
impl PhysicsObj {
    /// Finds an object by its id, this one included.
    pub fn get_object<'a>(&'a self, scene: &'a Scene, id: u32) -> Option<&'a PhysicsObj> {
        if id == self.id {
            Some(self)
        } else {
            scene.objects.by_id(id)
        }
    }

    /// The compass heading in degrees.
    #[retail(CPhysicsObj::get_heading, 0x0051_1540, 0x0051_2010, vectors)]
    pub fn get_heading(&self) -> f64 {
        self.position.frame.get_heading()
    }

    /// Faces a compass heading.
    #[retail(CPhysicsObj::set_heading, 0x0051_4160, 0x0051_4C60, vectors)]
    pub fn set_heading(&mut self, degrees: F32) {
        let mut new_frame = self.position.frame;
        new_frame.set_heading(degrees);
        self.set_frame(&new_frame);
    }

    /// Takes a frame, and moves the parts with it. A rotation with a NaN becomes all zeros.
    #[retail(CPhysicsObj::set_frame, 0x0051_4090, 0x0051_4B90, vectors)]
    pub fn set_frame(&mut self, i_frame: &Frame) {
        self.position.frame = *i_frame;
        if i_frame.is_valid_except_for_heading() && !i_frame.is_valid() {
            self.position.frame.quat = Quat::ZERO;
        }
        self.update_parts_internal();
    }

    /// Takes a frame unchecked, and moves the parts with it.
    #[retail(CPhysicsObj::set_initial_frame, 0x0051_4120, 0x0051_4C20, vectors)]
    pub fn set_initial_frame(&mut self, frame: &Frame) {
        self.position.frame = *frame;
        self.update_parts_internal();
    }

    /// Gives the object and its parts a cell's id, without entering the cell.
    #[retail(CPhysicsObj::set_cell_id, 0x0050_F4F0, 0x0050_FFC0, vectors)]
    #[inline]
    pub fn set_cell_id(&mut self, new_cell_id: CellId) {
        self.position.objcell_id = new_cell_id;
        if !self.body.state.contains(State::PARTICLE_EMITTER)
            && let Some(part_array) = &mut self.part_array
        {
            part_array.set_cell_id(new_cell_id);
        }
    }
}
