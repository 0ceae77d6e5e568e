//! Passing over obstacles that retail's first test of them is sure to miss.

use glam::Vec3A;

use super::upright::trial_spheres;
use super::{packed, packed_sphere};
use crate::cells::ObjCell;
use crate::math::landdefs::BLOCK_LENGTH;
use crate::math::{CellId, F32, Position, Vec3};
use crate::object::{PartArray, PhysicsObj, PhysicsPart, State};
use crate::scene::Scene;
use crate::shapes::{CylSphere, Sphere};
use crate::transition::{InsertType, SpherePath, Transition, TransitionState};

/// In metres. At the far side of the map a `float`'s last place is 4 mm.
const MARGIN: f32 = 0.05;
/// The margin for each metre that goes into a sum, however large.
const ROUNDING: f32 = 1e-4;
/// In a part's own space, `CGfxObj::find_obj_collisions` reaches the root of epsilon further.
const PART_SLACK: f32 = 0.015;
/// In the space of a part that is much smaller, the mover's radius may overflow.
const LEAST_SCALE: f32 = 1e-6;

/// An upright box, in metres from the map's corner, outside which something touches nothing.
#[derive(Clone, Copy, Debug)]
pub struct Reach {
    min: Vec3A,
    max: Vec3A,
}

impl Default for Reach {
    fn default() -> Self {
        Self::EVERYWHERE
    }
}

impl Reach {
    pub const EVERYWHERE: Self = Self {
        min: Vec3A::NEG_INFINITY,
        max: Vec3A::INFINITY,
    };
    pub const NOWHERE: Self = Self {
        min: Vec3A::INFINITY,
        max: Vec3A::NEG_INFINITY,
    };

    #[inline(always)]
    fn is_apart_from(&self, other: &Self) -> bool {
        (self.min.cmpgt(other.max) | other.min.cmpgt(self.max)).any()
    }

    #[inline(always)]
    fn joined(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// A box of a cell's landblock. `inputs` is the sum of all that it was worked out from: retail
    /// can take a NaN for a touch at any distance, and `get_block_offset` gives nonsense for cell 0.
    #[inline(always)]
    fn in_block(cell: CellId, min: Vec3A, max: Vec3A, inputs: Vec3A) -> Self {
        if cell == CellId::NONE || !inputs.is_finite() {
            return Self::EVERYWHERE;
        }
        let (x, y) = cell.block();
        let corner = Vec3A::new(x.into(), y.into(), 0.0) * BLOCK_LENGTH as f32;
        Self {
            min: min + corner,
            max: max + corner,
        }
    }

    /// A box about a point local to `p`.
    fn about(p: &Position, local: Vec3, half: Vec3A) -> Self {
        let center = packed(p.local_to_block(local));
        let size = center.abs() + packed(local).abs() + half;
        let half = half + (MARGIN + ROUNDING * size.element_sum());
        Self::in_block(p.objcell_id, center - half, center + half, center + half)
    }

    /// That of its bounding sphere. A part's rotation is always normalised.
    fn of_part(part: &PhysicsPart) -> Self {
        if part.gfxobj.physics_bsp.is_none() {
            return Self::NOWHERE;
        }
        let (Sphere { center, radius }, scale) = (part.gfxobj.physics_sphere, part.gfxobj_scale.z);
        if !(scale.0 > LEAST_SCALE) {
            return Self::EVERYWHERE;
        }
        let half = (radius.0.abs() + PART_SLACK) * scale.0;
        Self::about(&part.pos, (center * scale).store(), Vec3A::splat(half))
    }

    fn of_sphere(p: &Position, scale: F32, sphere: &Sphere) -> Self {
        let half = Vec3A::splat(sphere.radius.0 * scale.0).abs();
        Self::about(p, (sphere.center * scale).store(), half)
    }

    fn of_cylsphere(p: &Position, scale: F32, cylsphere: &CylSphere) -> Self {
        let (radius, height) = (cylsphere.radius.0 * scale.0, cylsphere.height.0 * scale.0);
        let half = Vec3A::new(radius, radius, height / 2.0).abs();
        let mut reach = Self::about(p, (cylsphere.low_pt * scale).store(), half);
        let rise = Vec3A::new(0.0, 0.0, height / 2.0);
        if rise.is_finite() {
            reach.min += rise;
            reach.max += rise;
        }
        reach
    }

    /// That of the shapes which `CPhysicsObj::FindObjCollisions` tests. It notes each part's too.
    pub fn measure(object: &mut PhysicsObj) -> Self {
        let (p, scale) = (&object.position, object.scale);
        let Some(shape) = &mut object.part_array else {
            return Self::NOWHERE;
        };
        shape.reaches.clear();
        if object.body.state.contains(State::HAS_PHYSICS_BSP) {
            shape.reaches.extend(shape.parts.iter().map(Self::of_part));
            Self::of_all(shape.reaches.iter().copied())
        } else if let cylspheres @ [_, ..] = shape.get_cylsphere() {
            Self::of_all(cylspheres.iter().map(|it| Self::of_cylsphere(p, scale, it)))
        } else {
            let spheres = shape.get_sphere();
            Self::of_all(spheres.iter().map(|it| Self::of_sphere(p, scale, it)))
        }
    }

    fn of_all(reaches: impl Iterator<Item = Self>) -> Self {
        reaches.fold(Self::NOWHERE, Self::joined)
    }

    /// That of the mover at its trial position.
    #[inline(always)]
    fn of_mover(path: &mut SpherePath) -> Self {
        if !path.has_check_reach {
            Self::measure_mover(path);
        }
        path.check_reach
    }

    /// Parts meet spheres that turn during a step, and other shapes meet spheres that do not. The
    /// head is at times tested with the foot's radius.
    #[inline(never)]
    fn measure_mover(path: &mut SpherePath) {
        let [turned_foot, turned_head] = trial_spheres(path);
        let [foot, head] = path.global_sphere.map(packed_sphere);
        let (mut min, mut max) = (foot.min(turned_foot), foot.max(turned_foot));
        let mut sum = foot + turned_foot;
        if path.num_sphere > 1 {
            (min, max) = (
                min.min(head).min(turned_head),
                max.max(head).max(turned_head),
            );
            sum += head + turned_head;
        }
        let half = Vec3A::splat(max.max(-min).w) * (1.0 + ROUNDING);
        // A NaN among the radii is lost in `max`, but not in the sum.
        let inputs = Vec3A::from_vec4(sum) + Vec3A::splat(sum.w) + half;
        let [min, max] = [min, max].map(Vec3A::from_vec4);
        path.check_reach =
            Self::in_block(path.check_pos.objcell_id, min - half, max + half, inputs);
        path.has_check_reach = true;
    }
}

/// Tests, in order and up to the first that is in the way, the obstacles within the mover's reach.
#[inline(always)]
fn test_in_reach<'a, T>(
    mut obstacles: impl Iterator<Item = (T, &'a Reach)>,
    transition: &mut Transition,
    test: impl Fn(T, &mut Transition) -> TransitionState,
) -> TransitionState {
    loop {
        // A step up moves the mover, and says that all is well.
        let mover = Reach::of_mover(&mut transition.sphere_path);
        let Some((obstacle, _)) = obstacles.find(|(_, reach)| !reach.is_apart_from(&mover)) else {
            return TransitionState::Ok;
        };
        let ts = test(obstacle, transition);
        if ts != TransitionState::Ok {
            return ts;
        }
    }
}

/// Does all of `CObjCell::find_obj_collisions`. A first placement tests no object.
#[inline(always)]
pub fn test_objects_in_reach(
    cell: &ObjCell,
    scene: &Scene,
    transition: &mut Transition,
) -> Option<TransitionState> {
    let cell = cell.this;
    let is_alone =
        scene.contents(cell).shadow_object_list.len() < 2 && scene.others_in(cell).next().is_none();
    if is_alone || transition.sphere_path.insert_type == InsertType::InitialPlacement {
        return Some(TransitionState::Ok);
    }
    let objects = scene.reaches_in(cell);
    Some(test_objects(scene, transition, objects))
}

#[inline(never)]
fn test_objects<'a>(
    scene: &Scene,
    transition: &mut Transition,
    objects: impl Iterator<Item = (Option<&'a PhysicsObj>, &'a Reach)>,
) -> TransitionState {
    test_in_reach(objects, transition, |object, transition| {
        object.map_or(TransitionState::Ok, |it| {
            it.find_obj_collisions(scene, transition)
        })
    })
}

/// Does all of `CPartArray::FindObjCollisions`. A lone part's reach is its object's, and has been
/// tested already.
#[inline(always)]
pub fn test_parts_in_reach(
    shape: &PartArray,
    scene: &Scene,
    transition: &mut Transition,
) -> Option<TransitionState> {
    if shape.reaches.len() < 2 {
        return None;
    }
    let parts = shape.parts.iter().zip(&shape.reaches);
    Some(test_in_reach(parts, transition, |part, transition| {
        part.find_obj_collisions(scene, transition)
    }))
}

/// The mover's reach is counted from its cell's landblock.
#[inline(always)]
pub fn forget_reach(path: &mut SpherePath, _new_cell: CellId) {
    path.has_check_reach = false;
}
