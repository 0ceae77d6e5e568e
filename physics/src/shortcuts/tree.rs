//! A walk down a small BSP tree that is sure to come to no polygon.

use glam::{Mat3A, Vec3A, Vec4};

use super::packed;
use super::planes::{LARGEST, MOST_PLANES, Planes, Sides, above, below};
use super::upright::trial_spheres;
use crate::cells::EnvCell;
use crate::math::{EPSILON, F32, Position, Wide};
use crate::object::PhysicsPart;
use crate::scene::Scene;
use crate::shapes::{Bsp, BspTree};
use crate::transition::{InsertType, SpherePath, Transition, TransitionState};

/// A tree's planes, and the way to each leaf that has polygons. Every walk ignores the others.
#[derive(Clone, Debug)]
pub struct Routes {
    planes: Planes,
    /// For each such leaf, the sides that turn a walk away from it.
    routes: Box<[Sides]>,
}

/// An obstacle's own space, in `float`s. No axis is much over 1 long.
pub(super) struct Space {
    block_offset: Vec4,
    origin: Vec4,
    to_local: Mat3A,
    shrink: f32,
}

impl Space {
    /// None for a scale at which retail's own numbers might overflow.
    #[inline(always)]
    pub(super) fn of(p: &Position, scale: F32, mover: &Position) -> Option<Self> {
        let [x, y, z] = &p.frame.axes;
        let column = |x: f64, y: f64, z: f64| packed(Wide { x, y, z }.store());
        (scale.0.abs() < LARGEST).then(|| Self {
            block_offset: packed(p.block_offset(mover)).extend(0.0),
            origin: packed(p.frame.origin).extend(0.0),
            to_local: Mat3A::from_cols(
                column(x.x, y.x, z.x),
                column(x.y, y.y, z.y),
                column(x.z, y.z, z.z),
            ),
            shrink: 1.0 / scale.0,
        })
    }
}

impl Routes {
    /// None for a big tree, where walking is quicker.
    pub fn of(root: &Bsp) -> Option<Box<Self>> {
        let (mut planes, mut routes) = (Vec::new(), Vec::new());
        let mut pending = vec![(root, 0)];
        while let Some((bsp, route)) = pending.pop() {
            match bsp {
                Bsp::Leaf(leaf) if leaf.in_polys.is_empty() => {}
                Bsp::Leaf(_) => routes.push(route),
                Bsp::Node(_) if planes.len() == MOST_PLANES => return None,
                Bsp::Node(node) => {
                    pending.push((&node.pos_node, route | below(planes.len())));
                    pending.push((&node.neg_node, route | above(planes.len())));
                    let plane = node.splitting_plane;
                    planes.push(Vec4::from((packed(plane.normal), plane.d.0)));
                }
            }
        }
        Some(Box::new(Self {
            planes: Planes::new(&planes, 0.0)?,
            routes: routes.into(),
        }))
    }

    /// Whether they surely do so for a sphere of the mover's landblock.
    #[inline(never)]
    pub(super) fn all_turn_away(&self, space: &Space, sphere: Vec4) -> bool {
        // The two sums round as retail's do, so what is far from the origin adds no doubt.
        let sphere = ((sphere + space.block_offset) - space.origin) * space.shrink;
        let Some(doubt) = self.planes.doubt(sphere) else {
            return false;
        };
        // A negative reach moves the plane at which a walk turns, but no further than this.
        let reach = (Vec4::splat(sphere.w) - EPSILON as f32).abs() + doubt;
        let center = space.to_local * Vec3A::from_vec4(sphere);
        let sides = self.planes.sides(center, -reach, reach);
        self.routes.iter().all(|route| route & sides != 0)
    }
}

/// Whether `BSPTREE::find_collisions` is sure to find nothing, and so to change nothing. Only a
/// hit reads the mover's spheres in the obstacle's space, so they need not be worked out.
#[inline(never)]
fn is_missed(tree: &BspTree, p: &Position, scale: F32, path: &mut SpherePath) -> bool {
    let Some(routes) = &tree.routes else {
        return false;
    };
    let [foot, head] = trial_spheres(path);
    let Some(space) = Space::of(p, scale, &path.check_pos) else {
        return false;
    };
    if !routes.all_turn_away(&space, foot) {
        return false;
    }
    let seeks_floor = match path.insert_type {
        InsertType::InitialPlacement => return false,
        InsertType::Placement => false,
        InsertType::Transition => {
            !path.obstruction_ethereal && (path.step_down || path.check_walkable || path.collide)
        }
    };
    seeks_floor || path.num_sphere < 2 || routes.all_turn_away(&space, head)
}

/// The answer of `CPhysicsPart::find_obj_collisions`, if the mover is sure to miss. A part's
/// rotation is always normalised.
#[inline(always)]
pub fn miss_part(
    part: &PhysicsPart,
    _: &Scene,
    transition: &mut Transition,
) -> Option<TransitionState> {
    let (tree, path) = (&part.gfxobj.physics_bsp, &mut transition.sphere_path);
    let is_missed = |tree| is_missed(tree, &part.pos, part.gfxobj_scale.z, path);
    (tree.as_ref().is_none_or(is_missed)).then_some(TransitionState::Ok)
}

/// Does all of `CEnvCell::find_env_collisions`, if anyone may enter and the mover is sure to miss.
#[inline(always)]
pub fn miss_walls(
    room: &EnvCell,
    _: &Scene,
    transition: &mut Transition,
) -> Option<TransitionState> {
    // A room has bounds only if its frame stretches no distance.
    if room.base.restriction_obj != 0 || room.bounds.is_none() {
        return None;
    }
    let (tree, path) = (&room.structure.physics_bsp, &mut transition.sphere_path);
    path.obstruction_ethereal = false;
    is_missed(tree.as_ref()?, &room.base.pos, F32::ONE, path).then_some(TransitionState::Ok)
}
