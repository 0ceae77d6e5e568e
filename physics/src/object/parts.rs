//! `CPartArray` and `CPhysicsPart`: an object's shape, and where each piece of it is.

use std::sync::Arc;

use super::{GfxObj, PhysicsObj, SetupFile, State};
use crate::annotation::{Fields, quirk, retail, shortcut, skip_call_if_withheld};
use crate::cells::{CellArray, CellRef};
use crate::math::{BBox, CellId, Dot, F32, Frame, Position, Vec3};
use crate::motion::{AnimSequence, MotionTableManager};
use crate::scene::Scene;
use crate::shapes::{CylSphere, Sphere};
use crate::shortcuts::Reach;
use crate::transition::{Transition, TransitionState};

/// The step height of a part array that has no setup.
const DEFAULT_STEP_HEIGHT: F32 = F32(0.01);
pub(super) const UNSCALED: Vec3 = Vec3::new(F32::ONE, F32::ONE, F32::ONE);

/// `CSetup`, with the pose that its parts take when no animation gives one.
#[derive(Clone, Debug, Default, Fields)]
pub struct Setup {
    #[field(skip)]
    pub parts: Vec<SetupPart>,
    pub spheres: Vec<Sphere>,
    pub cylspheres: Vec<CylSphere>,
    pub sorting_sphere: Sphere,
    pub height: F32,
    pub radius: F32,
    pub step_up_height: F32,
    pub step_down_height: F32,
    pub allow_free_heading: bool,
    /// What it was made of, if it came from the game's files.
    #[field(skip)]
    pub file: Option<Arc<SetupFile>>,
}

#[derive(Clone, Debug)]
pub struct SetupPart {
    pub gfxobj: Arc<GfxObj>,
    pub frame: Frame,
    pub default_scale: Vec3,
}

impl Setup {
    /// The setup of a building: one solid, as it is.
    pub fn of(gfxobj: Arc<GfxObj>) -> Self {
        Self {
            parts: vec![SetupPart {
                gfxobj,
                frame: Frame::IDENTITY,
                default_scale: UNSCALED,
            }],
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug)]
pub struct PhysicsPart {
    pub gfxobj: Arc<GfxObj>,
    pub gfxobj_scale: Vec3,
    pub pos: Position,
    /// Its object, and its index there. A building's part has none.
    #[cfg(feature = "quirks")]
    pub place: Option<(crate::Handle, usize)>,
}

#[retail(bookkeeping)]
impl PhysicsPart {
    /// The solid's bounds, which are not scaled with the part.
    #[retail(CPhysicsPart::GetBoundingBox, 0x0050_D600, 0x0050_E0D0)]
    pub fn get_bounding_box(&self) -> &BBox {
        &self.gfxobj.gfx_bound_box
    }

    /// Whether the part is drawn as a billboard.
    #[retail(CPhysicsPart::Always2D, 0x0050_D8A0, 0x0050_E370)]
    pub fn always_2d(&self) -> bool {
        self.gfxobj.always_2d
    }

    /// Tests the part's solid, scaled evenly by its Z scale.
    #[retail(CPhysicsPart::find_obj_collisions, 0x0050_D8D0, 0x0050_E3A0, relay)]
    #[skip_call_if_withheld]
    #[shortcut(mostly = miss_part)]
    #[inline(always)]
    pub fn find_obj_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
    ) -> TransitionState {
        if self.gfxobj.physics_bsp.is_none() {
            return TransitionState::Ok;
        }
        transition
            .sphere_path
            .cache_localspace_sphere(&self.pos, self.gfxobj_scale.z);
        self.gfxobj
            .find_obj_collisions(scene, transition, self.gfxobj_scale.z)
    }
}

#[derive(Clone, Debug, Default, Fields)]
pub struct PartArray {
    pub setup: Option<Arc<Setup>>,
    pub scale: Vec3,
    #[field(skip)]
    pub parts: Vec<PhysicsPart>,
    /// One for each part, once an object that collides by its parts has been measured.
    #[field(skip)]
    pub reaches: Vec<Reach>,
    /// Made with the first motion table.
    #[field(skip)]
    pub sequence: Option<Box<AnimSequence>>,
    #[field(skip)]
    pub motion_table_manager: Option<Box<MotionTableManager>>,
}

#[retail(bookkeeping)]
impl PartArray {
    pub fn new(setup: Arc<Setup>) -> Self {
        let part = |part: &SetupPart| PhysicsPart {
            gfxobj: part.gfxobj.clone(),
            gfxobj_scale: part.default_scale,
            pos: Position::default(),
            #[cfg(feature = "quirks")]
            place: None,
        };
        Self {
            parts: setup.parts.iter().map(part).collect(),
            reaches: Vec::new(),
            sequence: None,
            motion_table_manager: None,
            setup: Some(setup),
            scale: UNSCALED,
        }
    }

    /// The number of spheres.
    #[retail(CPartArray::GetNumSphere, 0x0051_8060, vectors)]
    #[inline]
    pub fn get_num_sphere(&self) -> usize {
        self.setup.as_ref().map_or(0, |setup| setup.spheres.len())
    }

    /// The spheres, unscaled.
    #[retail(CPartArray::GetSphere, 0x0051_8070, vectors)]
    #[inline]
    pub fn get_sphere(&self) -> &[Sphere] {
        self.setup.as_ref().map_or(&[], |setup| &setup.spheres)
    }

    /// The number of cylspheres.
    #[retail(CPartArray::GetNumCylsphere, 0x0051_8080, vectors)]
    #[inline]
    pub fn get_num_cylsphere(&self) -> usize {
        self.setup
            .as_ref()
            .map_or(0, |setup| setup.cylspheres.len())
    }

    /// The cylspheres, unscaled.
    #[retail(CPartArray::GetCylsphere, 0x0051_8090, vectors)]
    #[inline]
    pub fn get_cylsphere(&self) -> &[CylSphere] {
        self.setup.as_ref().map_or(&[], |setup| &setup.cylspheres)
    }

    /// The sphere that decides which cells an object of spheres is in.
    #[retail(CPartArray::GetSortingSphere, 0x0051_8B00, 0x0051_9630, vectors)]
    pub fn get_sorting_sphere(&self) -> Sphere {
        self.setup
            .as_ref()
            .map_or(Sphere::default(), |setup| setup.sorting_sphere)
    }

    /// The setup's radius, scaled. It is never a shape.
    #[retail(CPartArray::GetRadius, 0x0051_80A0, 0x0051_8BD0, vectors)]
    pub fn get_radius(&self) -> f64 {
        self.setup
            .as_ref()
            .map_or(0.0, |setup| setup.radius * self.scale.z)
    }

    /// The setup's height, scaled.
    #[retail(CPartArray::GetHeight, 0x0051_80B0, 0x0051_8BE0, vectors)]
    pub fn get_height(&self) -> f64 {
        self.setup
            .as_ref()
            .map_or(0.0, |setup| setup.height * self.scale.z)
    }

    /// Whether a sweep takes its final rotation at once.
    #[retail(CPartArray::AllowsFreeHeading, 0x0051_80C0, vectors)]
    #[inline]
    pub fn allows_free_heading(&self) -> bool {
        self.setup
            .as_ref()
            .is_some_and(|setup| setup.allow_free_heading)
    }

    /// The highest step up, scaled.
    #[retail(CPartArray::GetStepUpHeight, 0x0051_80D0, vectors)]
    #[inline]
    pub fn get_step_up_height(&self) -> f64 {
        self.setup
            .as_ref()
            .map_or(DEFAULT_STEP_HEIGHT.wide(), |setup| {
                setup.step_up_height * self.scale.z
            })
    }

    /// The deepest step down, scaled.
    #[retail(CPartArray::GetStepDownHeight, 0x0051_80F0, vectors)]
    #[inline]
    pub fn get_step_down_height(&self) -> f64 {
        self.setup
            .as_ref()
            .map_or(DEFAULT_STEP_HEIGHT.wide(), |setup| {
                setup.step_down_height * self.scale.z
            })
    }

    /// Whether any part has a physics BSP tree.
    #[retail(CPartArray::CacheHasPhysicsBSP, 0x0051_8110, 0x0051_8C40)]
    pub fn cache_has_physics_bsp(&self) -> bool {
        self.parts
            .iter()
            .any(|part| part.gfxobj.physics_bsp.is_some())
    }

    /// Gives every part a cell's id.
    #[retail(CPartArray::SetCellID, 0x0051_7DD0, 0x0051_8900)]
    #[inline]
    pub fn set_cell_id(&mut self, cell_id: CellId) {
        for part in &mut self.parts {
            part.pos.objcell_id = cell_id;
        }
    }

    /// Scales every part, on top of its own scale.
    #[retail(CPartArray::SetScaleInternal, 0x0051_8A00, 0x0051_9530)]
    pub fn set_scale_internal(&mut self, new_scale: Vec3) {
        self.scale = new_scale;
        let posed = self.setup.iter().flat_map(|setup| &setup.parts);
        for (part, posed) in self.parts.iter_mut().zip(posed) {
            part.gfxobj_scale = posed.default_scale.per_axis(new_scale).store();
        }
    }

    /// Moves the parts to an object's frame.
    #[retail(CPartArray::SetFrame, 0x0051_9310, 0x0051_9E40)]
    #[inline]
    pub fn set_frame(&mut self, frame: &Frame) {
        self.update_parts(frame);
    }

    /// Works out each part's frame from the object's and the pose.
    #[retail(CPartArray::UpdateParts, 0x0051_90F0, 0x0051_9C20, poses)]
    #[inline]
    pub fn update_parts(&mut self, frame: &Frame) {
        if self.sequence.is_some() && self.pose_parts(frame) {
            return;
        }
        if let Some(setup) = &self.setup {
            for (part, posed) in self.parts.iter_mut().zip(&setup.parts) {
                part.pos
                    .frame
                    .combine_scaled(frame, &posed.frame, self.scale);
            }
        }
    }

    /// Lists the cells that the parts reach from a cell.
    #[retail(CPartArray::calc_cross_cells_static, 0x0051_8160, 0x0051_8C90)]
    pub fn calc_cross_cells_static(
        &self,
        scene: &Scene,
        cell: CellRef,
        cell_array: &mut CellArray,
    ) {
        scene
            .cell(cell)
            .find_transit_cells_for_parts(scene, &self.parts, cell_array);
    }

    /// Tests the parts in order, up to the first that is in the way.
    #[retail(CPartArray::FindObjCollisions, 0x0051_8180, 0x0051_8CB0, relay)]
    #[shortcut(test_parts_in_reach)]
    #[inline(always)]
    pub fn find_obj_collisions(
        &self,
        scene: &Scene,
        transition: &mut Transition,
    ) -> TransitionState {
        for part in &self.parts {
            quirk!(AcdreamPartId256 => if is_evicted_part(scene, part) { continue });
            let ts = part.find_obj_collisions(scene, transition);
            if ts != TransitionState::Ok {
                return ts;
            }
        }
        TransitionState::Ok
    }
}

#[retail(bookkeeping)]
impl PhysicsObj {
    pub fn parts(&self) -> &[PhysicsPart] {
        self.part_array
            .as_ref()
            .map_or(&[], |part_array| &part_array.parts)
    }

    #[inline]
    pub fn spheres(&self) -> &[Sphere] {
        self.part_array.as_ref().map_or(&[], PartArray::get_sphere)
    }

    pub fn cylspheres(&self) -> &[CylSphere] {
        self.part_array
            .as_ref()
            .map_or(&[], PartArray::get_cylsphere)
    }

    /// The radius, or 0 with no parts.
    #[retail(CPhysicsObj::GetRadius, 0x0050_E9C0, 0x0050_F490, vectors)]
    pub fn get_radius(&self) -> f64 {
        self.part_array.as_ref().map_or(0.0, PartArray::get_radius)
    }

    /// The height, or 0 with no parts.
    #[retail(CPhysicsObj::GetHeight, 0x0050_E9E0, 0x0050_F4B0, vectors)]
    pub fn get_height(&self) -> f64 {
        self.part_array.as_ref().map_or(0.0, PartArray::get_height)
    }

    /// The highest step up, or 0 with no parts.
    #[retail(CPhysicsObj::GetStepUpHeight, 0x0050_EA00, 0x0050_F4D0, vectors)]
    #[inline]
    pub fn get_step_up_height(&self) -> f64 {
        self.part_array
            .as_ref()
            .map_or(0.0, PartArray::get_step_up_height)
    }

    /// The deepest step down, or 0 with no parts.
    #[retail(CPhysicsObj::GetStepDownHeight, 0x0050_EA20, 0x0050_F4F0, vectors)]
    #[inline]
    pub fn get_step_down_height(&self) -> f64 {
        self.part_array
            .as_ref()
            .map_or(0.0, PartArray::get_step_down_height)
    }

    /// Sets HAS_PHYSICS_BSP by whether any part has a tree.
    #[retail(CPhysicsObj::CacheHasPhysicsBSP, 0x0050_F570, 0x0051_0040)]
    pub fn cache_has_physics_bsp(&mut self) -> bool {
        let has_bsp = self
            .part_array
            .as_ref()
            .is_some_and(PartArray::cache_has_physics_bsp);
        self.body.state.set(State::HAS_PHYSICS_BSP, has_bsp);
        has_bsp
    }

    /// Moves the parts to the object's frame.
    #[retail(CPhysicsObj::UpdatePartsInternal, 0x0050_F670, 0x0051_0140)]
    #[inline]
    pub fn update_parts_internal(&mut self) {
        if !self.body.state.contains(State::PARTICLE_EMITTER)
            && let Some(part_array) = &mut self.part_array
        {
            part_array.set_frame(&self.position.frame);
        }
    }
}
