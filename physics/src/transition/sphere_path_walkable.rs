//! `SPHEREPATH`: the floor under the mover, and what it has run into.

use super::{CollisionInfo, SpherePath, TransitionState};
use crate::annotation::{quirk, retail};
use crate::math::{Dot, F32, Position, Store, Vec3};
use crate::shapes::{Polygon, Sphere};

#[retail]
impl SpherePath {
    /// Whether a normal's Z is level enough for the probe that is running.
    #[retail(SPHEREPATH::is_walkable_allowable, 0x0053_68D0, 0x0053_7610, vectors)]
    pub fn is_walkable_allowable(&self, zval: F32) -> bool {
        zval > self.walkable_allowance
    }

    /// Arms the landing probe.
    #[retail(SPHEREPATH::set_collide, 0x0053_78A0, 0x0053_85E0, vectors)]
    pub fn set_collide(&mut self, collision_normal: Vec3) {
        self.collide = true;
        self.save_check_pos();
        self.step_up_normal = collision_normal;
        self.walk_interp = F32::ONE;
    }

    /// Notes a polygon touched while moving away from its face, by the foot if `step_up`.
    #[retail(SPHEREPATH::set_neg_poly_hit, 0x0053_98E0, 0x0053_A640, vectors)]
    pub fn set_neg_poly_hit(&mut self, step_up: bool, collision_normal: Vec3) {
        self.neg_step_up = step_up;
        self.neg_poly_hit = true;
        self.neg_collision_normal = -collision_normal;
    }

    /// Notes the polygon that the foot rests on, with the space that it is in.
    #[retail(SPHEREPATH::set_walkable, 0x0053_9FC0, 0x0053_AD20)]
    pub fn set_walkable(&mut self, sphere: Sphere, poly: &Polygon, scale: F32) {
        self.walkable_check_pos = sphere;
        self.walkable = Some(poly.id);
        self.walkable_up = self.localspace_z();
        self.walkable_pos = self.localspace_pos;
        self.walkable_scale = scale;
    }

    /// Notes where the foot is in the floor polygon's space.
    #[retail(SPHEREPATH::set_walkable_check_pos, 0x0050_9CE0, 0x0050_A7B0, vectors)]
    pub fn set_walkable_check_pos(&mut self, sphere: Sphere) {
        self.walkable_check_pos = sphere;
    }

    /// The floor polygon's space.
    #[retail(SPHEREPATH::get_walkable_pos, 0x0050_A8F0, 0x0050_B3C0, vectors)]
    pub fn get_walkable_pos(&self) -> Position {
        self.walkable_pos
    }

    fn walkable_polygon<'a>(&self, polygons: &'a [Polygon]) -> Option<&'a Polygon> {
        self.walkable.and_then(|id| polygons.get(id.0 as usize))
    }

    /// Whether the floor polygon, if any, lies under the middle of the foot. The radius stays halved.
    #[retail(SPHEREPATH::check_walkables, 0x0050_C3E0, 0x0050_CEB0)]
    pub fn check_walkables(&mut self, #[field(skip)] polygons: &[Polygon]) -> bool {
        let Some(walkable) = self.walkable_polygon(polygons) else {
            return true;
        };
        quirk!(AceSupportRadiusKept => return supports_half_of(walkable, self));
        self.walkable_check_pos.radius = (self.walkable_check_pos.radius * 0.5).store();
        walkable.check_walkable(&self.walkable_check_pos, self.walkable_up)
    }

    /// Slides along a face that could not be stepped over.
    #[retail(SPHEREPATH::step_up_slide, 0x0050_C3B0, 0x0050_CE80, vectors)]
    pub fn step_up_slide(&mut self, collisions: &mut CollisionInfo) -> TransitionState {
        collisions.drop_contact_plane();
        self.step_up = false;
        let (foot, curr_center) = (self.global_sphere[0], self.global_curr_center[0]);
        let mut normal = self.step_up_normal;
        let result = foot.slide_sphere(self, collisions, &mut normal, curr_center);
        self.step_up_normal = normal;
        result
    }

    /// Slides along the edge of the floor polygon that the step would have gone over.
    #[retail(SPHEREPATH::precipice_slide, 0x0050_CC80, 0x0050_D750)]
    pub fn precipice_slide(
        &mut self,
        #[field(skip)] polygons: &[Polygon],
        collisions: &mut CollisionInfo,
    ) -> TransitionState {
        let mut normal = Vec3::ZERO;
        let crossed = self.walkable_polygon(polygons).is_some_and(|walkable| {
            walkable.find_crossed_edge(&self.walkable_check_pos, self.walkable_up, &mut normal)
        });
        self.walkable = None;
        if !crossed {
            return TransitionState::Collided;
        }
        self.step_up = false;
        normal = self.walkable_pos.frame.global_zxy(normal).store();
        let (foot, curr_center) = (self.global_sphere[0], self.global_curr_center[0]);
        if self
            .movement(curr_center, foot.center)
            .round_x()
            .dot_zyx(normal)
            > 0.0
        {
            normal = -normal;
        }
        foot.slide_sphere(self, collisions, &mut normal, curr_center)
    }
}
