//! A walk down a small BSP tree that is sure to come to no polygon.

use glam::Vec4;

use super::packed;
use super::planes::{Mask, Planes};
use crate::math::{EPSILON, F32};
use crate::scene::Scene;
use crate::shapes::{Bsp, BspTree, Sphere};
use crate::transition::{InsertType, SpherePath, Transition, TransitionState};

/// The nodes at which the way to a leaf takes the positive child, and the negative one.
#[derive(Clone, Copy, Debug, Default)]
struct Route {
    positive: Mask,
    negative: Mask,
}

/// A tree's planes, and the way to each leaf that has polygons. Every walk ignores the others.
#[derive(Clone, Debug)]
pub struct Routes {
    planes: Planes,
    routes: Box<[Route]>,
}

impl Routes {
    /// None for a big tree, where walking is quicker.
    pub fn of(root: &Bsp) -> Option<Box<Self>> {
        let (mut planes, mut routes) = (Vec::new(), Vec::new());
        let mut pending = vec![(root, Route::default())];
        while let Some((bsp, route)) = pending.pop() {
            match bsp {
                Bsp::Leaf(leaf) if leaf.in_polys.is_empty() => {}
                Bsp::Leaf(_) => routes.push(route),
                Bsp::Node(node) => {
                    let bit = Mask::checked_shl(1, planes.len() as u32)?;
                    let plane = node.splitting_plane;
                    planes.push(Vec4::from((packed(plane.normal), plane.d.0)));
                    let (positive, negative) = (route.positive | bit, route.negative | bit);
                    pending.push((&node.pos_node, Route { positive, ..route }));
                    pending.push((&node.neg_node, Route { negative, ..route }));
                }
            }
        }
        Some(Box::new(Self {
            planes: Planes::new(&planes, 0.0)?,
            routes: routes.into(),
        }))
    }

    #[inline(always)]
    pub(super) fn all_turn_away(&self, sphere: &Sphere) -> bool {
        // A negative reach moves the plane at which a walk turns, but no further than this.
        let reach = (sphere.radius.0 - EPSILON as f32).abs();
        let sides = self.planes.sides(packed(sphere.center), -reach, reach);
        let turns_away =
            |it: &Route| (it.positive & sides.below) | (it.negative & sides.above) != 0;
        self.routes.iter().all(turns_away)
    }

    /// Whether `BSPTREE::find_collisions` is sure to find nothing, and so to change nothing.
    #[inline(always)]
    fn are_missed_by(&self, path: &SpherePath) -> bool {
        let is_overlap_test =
            path.insert_type == InsertType::Placement || path.obstruction_ethereal;
        let seeks_floor =
            !is_overlap_test && (path.check_walkable || path.step_down || path.collide);
        let [foot, head] = &path.localspace_sphere;
        self.all_turn_away(foot) && (seeks_floor || path.num_sphere < 2 || self.all_turn_away(head))
    }
}

/// The answer of `BSPTREE::find_collisions`, if the mover is sure to miss.
#[inline(always)]
pub fn miss_tree(
    tree: &BspTree,
    _: &Scene,
    transition: &Transition,
    _scale: F32,
) -> Option<TransitionState> {
    let is_missed = tree.routes.as_ref()?.are_missed_by(&transition.sphere_path);
    is_missed.then_some(TransitionState::Ok)
}
