//! The camera's sweep, as `SmartBox::update_viewer` sets it up.

use glam::Vec3;

use super::{ObjectMut, Position};
use crate::Limit;
use crate::math::{self, F32};
use crate::object::PhysicsObj;
use crate::shapes::Sphere;
use crate::transition::{ObjectState, Transition};

const VIEWER_SPHERE: Sphere = Sphere {
    center: math::Vec3::ZERO,
    radius: F32(0.3),
};

const VIEWER: ObjectState = ObjectState::IS_VIEWER
    .union(ObjectState::PATH_CLIPPED)
    .union(ObjectState::FREE_ROTATE)
    .union(ObjectState::PERFECT_CLIP);

impl ObjectMut<'_> {
    /// Where this object's camera ends up: a ball of radius 0.3 m goes from a pivot, local to the
    /// object, towards `sought`. It stops at the first thing it touches, and passes through creatures.
    ///
    /// `None` if the object is lost, or the sweep fails.
    ///
    /// # Errors
    /// The sweep would take too many steps.
    pub fn sweep_camera(
        &mut self,
        pivot: Vec3,
        sought: Position,
    ) -> Result<Option<Position>, Limit> {
        let (object, scene, pool) = self.split();
        let Some(mut cell) = object.cell else {
            return Ok(None);
        };
        let mut begin = object.position;
        begin.frame.origin = (begin.frame.origin + begin.localtoglobalvec(pivot.into())).store();
        if begin.objcell_id.is_indoors() {
            let (mut adjusted, mut holder) = (begin, None);
            PhysicsObj::adjust_position(
                scene,
                &mut adjusted,
                VIEWER_SPHERE.center,
                &mut holder,
                true,
            );
            cell = holder.unwrap_or(cell);
        }
        begin.objcell_id = cell.id;
        let mut end = math::Position::from(sought);
        end.frame.origin = begin.localtoglobal_origin(&end);
        end.objcell_id = cell.id;

        let transit = Transition::make_transition(pool);
        transit.object_info.init(object, VIEWER);
        transit.init_sphere(&[VIEWER_SPHERE], F32::ONE);
        transit.init_path(Some(cell), Some(&begin), &end);
        let found = transit.find_valid_position(scene);
        let camera = found.then(|| transit.sphere_path.curr_pos.into());
        self.world.within_limits().map(|()| camera)
    }
}
