//! The motion layer's own calls and state, for the oracle. This may change in any release.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::{Frame, ObjectMut, ObjectRef, World};
use crate::cells::CellRef;
use crate::math;
pub use crate::math::F32;
pub use crate::motion::{
    ActionNode, AnimNode, AnimSequence, AnimSequenceNode, HoldKey, InterpretedMotionState,
    MotionInterp, MotionList, MotionMessage, MotionNode, MotionTableManager, MovementFlags,
    MovementParameters, MovementStruct, RawMotionState,
};
use crate::motion::{MotionTables, MovementManager};
use crate::object::{PartArray, PhysicsObj};
use crate::{Command, Handle, JumpError, Limit, MotionError, State, Transient, Weenie};

/// What `inquire` asks.
#[derive(Clone, Copy, Debug)]
pub struct Inquiry {
    pub motions_pending: bool,
    pub is_standing_still: bool,
    pub max_speed: f64,
    pub adjusted_max_speed: f64,
}

/// An object, to call retail's functions on. Each method has the name of the one that it calls.
#[derive(Debug)]
pub struct Controls<'a> {
    object: &'a mut PhysicsObj,
    tables: &'a MotionTables,
    cur_time: f64,
}

impl ObjectMut<'_> {
    #[doc(hidden)]
    pub fn controls(&mut self) -> Controls<'_> {
        let (object, world) = self.with_its_world();
        Controls {
            object,
            tables: &world.geometry.motion_tables,
            cur_time: world.scene.cur_time,
        }
    }
}

impl Controls<'_> {
    fn with_minterp<T>(
        &mut self,
        call: impl FnOnce(&mut MotionInterp, &mut PhysicsObj) -> T,
    ) -> Option<T> {
        self.object.require_minterp(self.cur_time);
        MovementManager::lend(self.object, call)
    }

    /// Fails if a limit was passed since this was last asked.
    pub fn within_limits(&mut self) -> Result<(), Limit> {
        self.object.take_motion_limit().map_or(Ok(()), Err)
    }

    pub fn do_motion(
        &mut self,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        self.object.do_motion(motion, params, self.cur_time)
    }

    pub fn stop_motion(
        &mut self,
        motion: Command,
        params: &MovementParameters,
    ) -> Result<(), MotionError> {
        self.object.stop_motion(motion, params, self.cur_time)
    }

    pub fn stop_completely(&mut self) {
        self.object.stop_completely(self.cur_time);
    }

    pub fn report_exhaustion(&mut self) {
        self.object.report_exhaustion();
    }

    pub fn set_motion_table_id(&mut self, id: u32) -> bool {
        (self.object).set_motion_table_id(self.tables, id, self.cur_time)
    }

    pub fn set_weenie_obj_ptr(&mut self, weenie: Option<Arc<dyn Weenie>>) {
        self.object.set_weenie_obj_ptr(weenie);
    }

    /// Changes the weenie's answers, and tells nobody.
    pub fn swap_weenie(&mut self, weenie: Option<Arc<dyn Weenie>>) {
        if let Some(interp) = self.object.interpreter() {
            interp.weenie_obj.clone_from(&weenie);
        }
        self.object.weenie_obj = weenie;
    }

    pub fn perform_movement(&mut self, request: &MovementStruct) -> Result<(), MotionError> {
        MovementManager::perform_movement(self.object, request, self.cur_time)
    }

    pub fn set_hold_run(&mut self, val: bool) {
        self.with_minterp(|interp, object| interp.set_hold_run(object, val, true));
    }

    pub fn charge_jump(&mut self) -> Result<(), JumpError> {
        let charged = self.with_minterp(|interp, object| interp.charge_jump(object));
        charged.unwrap_or(Err(JumpError::NoInterpreter))
    }

    pub fn finish_jump(&mut self) {
        self.with_minterp(|interp, _| interp.standing_longjump = 0);
    }

    /// Gives the cost in stamina, if a weenie named one.
    pub fn jump(&mut self, extent: f32) -> Result<Option<i32>, JumpError> {
        self.object.require_minterp(self.cur_time);
        let mut cost = 0;
        MotionInterp::jump(self.object, F32(extent), &mut cost, self.cur_time)?;
        Ok(self.object.weenie_obj.is_some().then_some(cost))
    }

    pub fn unpack_movement(&mut self, message: &MotionMessage, autonomous: bool) {
        self.object.last_move_was_autonomous = autonomous;
        self.object.unpack_movement(message, self.cur_time);
    }

    pub fn handle_enter_world(&mut self) {
        self.object.handle_enter_world();
    }

    pub fn handle_exit_world(&mut self) {
        self.object.handle_exit_world();
    }

    pub fn inquire(&mut self) -> Option<Inquiry> {
        let motions_pending = self.object.motions_pending();
        self.with_minterp(|interp, object| Inquiry {
            motions_pending,
            is_standing_still: interp.is_standing_still(object),
            max_speed: interp.get_max_speed(),
            adjusted_max_speed: interp.get_adjusted_max_speed(),
        })
    }
}

/// How a tick would move the object.
#[derive(Clone, Copy, Debug)]
pub struct Tick {
    /// As the sequence gives it.
    pub root: Frame,
    /// Its origin, scaled, or multiplied by 0 off walkable ground.
    pub scaled_offset: Vec3,
}

impl World {
    /// Adds an object as retail's constructor leaves it, with a part array, no shape and no cell.
    #[doc(hidden)]
    pub fn add_rig(&mut self, scale: f32, weenie: Option<Arc<dyn Weenie>>) -> Handle {
        let handle = self.scene.objects.reserve(0);
        self.scene.objects.put_back(Box::new(PhysicsObj {
            handle,
            scale: F32(scale),
            weenie_obj: weenie,
            part_array: Some(PartArray {
                sequence: Some(AnimSequence::empty()),
                ..PartArray::default()
            }),
            ..PhysicsObj::default()
        }));
        handle
    }
}

/// Driving the motion layer with no physics under it.
impl Controls<'_> {
    /// What a commit does with the contact that it has found.
    pub fn ground(&mut self, contact: bool, on_walkable: bool) {
        let object = &mut *self.object;
        object.body.transient_state.set(Transient::CONTACT, contact);
        if contact {
            object.set_on_walkable(on_walkable, self.cur_time);
        } else {
            object.leave_walkable(self.cur_time);
        }
    }

    /// The motion layer's part of `UpdateObjectInternal`, whose commit, if there is one, finds
    /// the given contact and walkable ground.
    pub fn tick(&mut self, quantum: f32, ground: Option<(bool, bool)>) -> Tick {
        let object = &mut *self.object;
        let (mut root, mut scaled) = (math::Frame::IDENTITY, math::Vec3::ZERO);
        let transient_state = object.body.transient_state;
        if transient_state.contains(Transient::ACTIVE) && object.cell.is_some() {
            if !object.body.state.contains(State::HIDDEN) {
                object.play_sequence(F32(quantum), &mut root);
                let has_grip = transient_state.contains(Transient::ON_WALKABLE);
                scaled = (root.origin * if has_grip { object.scale } else { F32::ZERO }).store();
            }
            object.process_hooks();
            if let Some((contact, on_walkable)) = ground {
                self.ground(contact, on_walkable);
            }
            self.object.handle_movement();
        }
        let math::Quat { w, x, y, z } = root.quat;
        Tick {
            root: Frame {
                origin: root.origin.into(),
                rotation: Quat::from_xyzw(x.0, y.0, z.0, w.0),
            },
            scaled_offset: scaled.into(),
        }
    }
}

/// Writing a field, with no other effect.
impl Controls<'_> {
    pub fn set_state(&mut self, state: State) {
        self.object.body.state = state;
    }

    /// For a rig alone. It takes its world's first cell, which does not list it.
    pub fn set_has_cell(&mut self, has_cell: bool) {
        self.object.cell = has_cell.then(CellRef::default);
    }

    pub fn transient_state(&mut self) -> &mut Transient {
        &mut self.object.body.transient_state
    }

    pub fn set_rotation(&mut self, rotation: Quat) {
        let origin = self.object.position.frame.origin.into();
        self.object.position.frame = Frame { origin, rotation }.into();
    }

    pub fn set_velocity(&mut self, velocity: Vec3) {
        self.object.body.velocity = velocity.into();
    }

    pub fn set_last_move_was_autonomous(&mut self, autonomous: bool) {
        self.object.last_move_was_autonomous = autonomous;
    }

    pub fn set_fully_constrained(&mut self, is_constrained: bool) {
        self.object.position_manager = is_constrained.then(|| {
            // Any distance is past a greatest distance under 0.
            let mut manager = Box::<crate::motion::PositionManager>::default();
            manager.constrain_to(self.object, &self.object.position, -F32::ONE, -F32::ONE);
            manager
        });
    }

    pub fn motion_interpreter(&mut self) -> Option<&mut MotionInterp> {
        self.object.interpreter()
    }

    pub fn motion_table_manager(&mut self) -> Option<&mut MotionTableManager> {
        (self.object.part_array.as_mut()?.motion_table_manager).as_deref_mut()
    }

    pub fn sequence(&mut self) -> Option<&mut AnimSequence> {
        self.object.part_array.as_mut()?.sequence.as_deref_mut()
    }

    /// A stretch of an animation that some table plays, unless its ends are not frames of that.
    pub fn stretch(&self, id: u32, ends: [i32; 2], framerate: f32) -> Option<AnimSequenceNode> {
        let entries = self.tables.values().flat_map(|table| {
            let links = table.links.values().flat_map(|to| to.values());
            links.chain(table.cycles.values())
        });
        let mut anims = entries.flat_map(|entry| &entry.anims);
        let anim = anims.find(|it| it.anim_id == id)?.anim.clone()?;
        let fits = ends.iter().all(|end| (0..anim.num_frames).contains(end));
        fits.then_some(AnimSequenceNode {
            anim_id: id,
            anim,
            low_frame: ends[0],
            high_frame: ends[1],
            framerate: F32(framerate),
        })
    }
}

#[doc(hidden)]
impl<'a> ObjectRef<'a> {
    pub fn last_move_was_autonomous(&self) -> bool {
        self.0.last_move_was_autonomous
    }

    pub fn motion_interpreter(&self) -> Option<&'a MotionInterp> {
        match &self.0.movement_manager {
            Some(MovementManager::Interpreted(interp)) => Some(interp),
            _ => None,
        }
    }

    pub fn motion_table_manager(&self) -> Option<&'a MotionTableManager> {
        (self.0.part_array.as_ref()?.motion_table_manager).as_deref()
    }

    pub fn sequence(&self) -> Option<&'a AnimSequence> {
        self.0.part_array.as_ref()?.sequence.as_deref()
    }

    /// Where each part is.
    pub fn part_positions(&self) -> impl Iterator<Item = crate::Position> + 'a {
        self.0.parts().iter().map(|part| part.pos.into())
    }
}
