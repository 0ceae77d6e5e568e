//! `CGfxObj`: the solid that a part is an instance of.

use crate::annotation::retail;
use crate::math::{BBox, Dot, EPSILON, F32, Vec3};
use crate::scene::Scene;
use crate::shapes::{BspTree, Sphere};
use crate::transition::{InsertType, Transition, TransitionState};

#[derive(Debug, Default)]
pub struct GfxObj {
    pub id: u32,
    pub physics_bsp: Option<BspTree>,
    /// That of the tree's root.
    pub physics_sphere: Sphere,
    pub drawing_sphere: Option<Sphere>,
    pub gfx_bound_box: BBox,
    /// It is drawn as a billboard.
    pub always_2d: bool,
}

#[retail]
impl GfxObj {
    /// The physics sphere, or else the drawing one.
    pub fn bounding_sphere(&self) -> Option<Sphere> {
        self.physics_bsp
            .as_ref()
            .map(|_| self.physics_sphere)
            .or(self.drawing_sphere)
    }

    /// Works out the bounding box of all the vertices, and takes the tree's sphere.
    #[retail(CGfxObj::init_end, 0x0053_4200, 0x0053_4F40, loading)]
    pub fn init_end(&mut self, vertices: &[Vec3]) {
        self.physics_sphere = self
            .physics_bsp
            .as_ref()
            .map(BspTree::get_sphere)
            .unwrap_or_default();
        self.gfx_bound_box = BBox::at(vertices.first().copied().unwrap_or_default());
        for &vertex in vertices.iter().skip(1) {
            self.gfx_bound_box.adjust_bbox(vertex);
        }
    }

    /// Tests the BSP tree, if one of the mover's spheres is within its bounds.
    #[retail(
        CGfxObj::find_obj_collisions,
        0x0053_4700,
        0x0053_5440,
        lost_comparison,
        relay
    )]
    #[inline]
    pub fn find_obj_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
        scale: F32,
    ) -> TransitionState {
        let Some(physics_bsp) = &self.physics_bsp else {
            return TransitionState::Ok;
        };
        let (bounds, path) = (&self.physics_sphere, &transition.sphere_path);
        let reaches = |sphere: &Sphere| {
            let radsum = sphere.radius + bounds.radius;
            (bounds.center - sphere.center).squared_zyx() - radsum * radsum < EPSILON
        };
        let [foot, head] = &path.localspace_sphere;
        let is_near = reaches(foot) || path.num_sphere > 1 && reaches(head);
        if !is_near {
            TransitionState::Ok
        } else if path.insert_type == InsertType::InitialPlacement {
            physics_bsp.placement_insert(transition)
        } else {
            physics_bsp.find_collisions(scene, transition, scale)
        }
    }
}
