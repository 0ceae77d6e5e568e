//! `SPHEREPATH`: where the mover's spheres are, and where they are being tried.

use crate::annotation::{Fields, retail, shortcut};
use crate::cells::CellRef;
use crate::math::{CellId, F32, Position, Store, Vec3, Wide, landdefs};
use crate::shapes::{PolygonId, Sphere};
use crate::shortcuts::Reach;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Fields)]
pub enum InsertType {
    #[default]
    Transition = 0,
    Placement = 1,
    InitialPlacement = 2,
}

/// `curr_pos` is the last place known to be good and `check_pos` the one on trial. "Local" is the
/// mover's frame, "global" the landblock's, and "localspace" that of the obstacle being tested.
#[derive(Clone, Debug, Default, Fields)]
#[field(irregular)]
pub struct SpherePath {
    pub num_sphere: usize,
    pub local_sphere: [Sphere; 2],
    pub local_low_point: Vec3,
    /// The spheres are straight above the origin for all of the sweep.
    #[field(skip)]
    pub stays_upright: bool,
    pub global_sphere: [Sphere; 2],
    pub global_low_point: Vec3,
    pub global_curr_center: [Vec3; 2],
    /// The centres at the trial position as `localtolocal` has them, once an obstacle has needed them.
    #[field(skip)]
    check_centers: Option<[Vec3; 2]>,
    /// Likewise, all that the spheres can touch there.
    #[field(skip)]
    pub check_reach: Reach,
    #[field(skip)]
    pub has_check_reach: bool,
    pub localspace_sphere: [Sphere; 2],
    pub localspace_pos: Position,
    /// One over the obstacle's scale.
    pub localspace_shrink: F32,
    pub begin_cell: Option<CellRef>,
    pub begin_pos: Option<Position>,
    pub end_pos: Position,
    pub curr_cell: Option<CellRef>,
    pub curr_pos: Position,
    pub global_offset: Vec3,
    pub step_up: bool,
    pub step_up_normal: Vec3,
    /// The landing probe is armed.
    pub collide: bool,
    pub check_cell: Option<CellRef>,
    pub check_pos: Position,
    pub insert_type: InsertType,
    pub step_down: bool,
    pub backup: InsertType,
    pub backup_cell: Option<CellRef>,
    pub backup_check_pos: Position,
    pub obstruction_ethereal: bool,
    pub hits_interior_cell: bool,
    pub bldg_check: bool,
    pub walkable_allowance: F32,
    /// The fraction of the drop that no floor has yet taken back.
    pub walk_interp: F32,
    pub step_down_amt: F32,
    pub walkable_check_pos: Sphere,
    #[field(skip)]
    pub walkable: Option<PolygonId>,
    pub check_walkable: bool,
    pub walkable_up: Vec3,
    pub walkable_pos: Position,
    pub walkable_scale: F32,
    pub cell_array_valid: bool,
    pub neg_step_up: bool,
    pub neg_collision_normal: Vec3,
    /// A polygon was touched while moving away from its face.
    pub neg_poly_hit: bool,
    pub placement_allows_sliding: bool,
}

#[retail(bookkeeping)]
impl SpherePath {
    #[inline]
    fn spheres(&self) -> std::ops::Range<usize> {
        0..self.num_sphere.min(2)
    }

    #[inline]
    pub fn global_head(&self) -> Option<Sphere> {
        (self.num_sphere > 1).then_some(self.global_sphere[1])
    }

    /// From a centre at the good position to one at the trial position, across landblocks.
    #[inline]
    pub fn movement(&self, curr_center: Vec3, check_center: Vec3) -> Wide {
        self.get_curr_pos_check_pos_block_offset() + (check_center - curr_center).round_z()
    }

    /// Takes the trial position as good.
    #[inline]
    pub fn accept_check_pos(&mut self) {
        self.curr_pos = self.check_pos;
        self.curr_cell = self.check_cell;
        self.cache_global_curr_center();
    }

    /// Starts the next trial from the good position.
    #[inline]
    pub fn return_to_curr_pos(&mut self) {
        self.set_check_pos(self.curr_pos, self.curr_cell);
    }

    /// Clears the flags and cells.
    #[retail(SPHEREPATH::init, 0x0050_C330, 0x0050_CE00, vectors)]
    #[inline]
    pub fn init(&mut self) {
        self.num_sphere = 0;
        self.begin_cell = None;
        self.begin_pos = None;
        self.curr_cell = None;
        self.check_cell = None;
        self.insert_type = InsertType::Transition;
        self.step_down = false;
        self.step_up = false;
        self.collide = false;
        self.hits_interior_cell = false;
        self.bldg_check = false;
        self.obstruction_ethereal = false;
        self.backup_cell = None;
        self.walkable_allowance = F32::ZERO;
        self.walkable = None;
        self.check_walkable = false;
        self.cell_array_valid = false;
        self.neg_step_up = false;
        self.neg_poly_hit = false;
        self.placement_allows_sliding = true;
    }

    /// Takes the mover's first two spheres, scaled.
    #[retail(SPHEREPATH::init_sphere, 0x0050_C670, vectors)]
    #[shortcut(upkeep = forget_upright)]
    pub fn init_sphere(&mut self, sphere: &[Sphere], scale: F32) {
        self.num_sphere = sphere.len().min(2);
        for (local, given) in self.local_sphere.iter_mut().zip(sphere) {
            *local = Sphere {
                center: (given.center * scale).store(),
                radius: (scale * given.radius).store(),
            };
        }
        let Sphere { center, radius } = self.local_sphere[0];
        self.local_low_point = Vec3 {
            z: (center.z - radius).store(),
            ..center
        };
    }

    /// Takes the ends of the sweep. With no beginning it is a placement.
    #[retail(SPHEREPATH::init_path, 0x0050_CE20, vectors)]
    #[shortcut(upkeep = note_upright)]
    #[inline(always)]
    pub fn init_path(
        &mut self,
        begin_cell: Option<CellRef>,
        begin_pos: Option<&Position>,
        end_pos: &Position,
    ) {
        self.begin_cell = begin_cell;
        self.begin_pos = begin_pos.copied();
        self.end_pos = *end_pos;
        self.curr_pos = *begin_pos.unwrap_or(end_pos);
        self.curr_cell = begin_cell;
        self.cache_global_curr_center();
        self.insert_type = if begin_pos.is_some() {
            InsertType::Transition
        } else {
            InsertType::Placement
        };
    }

    /// Works out the spheres' centres at the good position.
    #[retail(
        SPHEREPATH::cache_global_curr_center,
        0x0050_C740,
        0x0050_D210,
        vectors
    )]
    #[shortcut(cache_upright_centers)]
    #[inline(always)]
    pub fn cache_global_curr_center(&mut self) {
        let frame = &self.curr_pos.frame;
        for i in self.spheres() {
            let center = self.local_sphere[i].center;
            let turned = Wide::new(
                frame.global_xyz(center).x,
                frame.global_zxy(center).y,
                frame.global_zyx(center).z,
            );
            self.global_curr_center[i] = (turned + frame.origin).store();
        }
    }

    /// Moves the trial spheres by an offset, or with none works them out afresh.
    #[retail(SPHEREPATH::cache_global_sphere, 0x0050_C810, 0x0050_D2E0, vectors)]
    #[shortcut(cache_upright_spheres)]
    #[inline(always)]
    pub fn cache_global_sphere(&mut self, offset: Option<Vec3>) {
        self.forget_check_pos();
        if let Some(offset) = offset {
            for i in self.spheres() {
                self.global_sphere[i].center = (self.global_sphere[i].center + offset).store();
            }
            self.global_low_point = (self.global_low_point + offset).store();
            return;
        }
        let frame = &self.check_pos.frame;
        for i in self.spheres() {
            let Sphere { center, radius } = self.local_sphere[i];
            let turned = Wide {
                x: frame.global_xyz(center).x,
                ..frame.global_zxy(center)
            };
            self.global_sphere[i] = Sphere {
                center: (turned + frame.origin).store(),
                radius,
            };
        }
        self.global_low_point = (frame.global_zxy(self.local_low_point) + frame.origin).store();
    }

    /// Carries the spheres into the space of an obstacle at `p`.
    ///
    /// Retail also works out the two values below here. Most obstacles are too far off to need them,
    /// and nothing that they depend on changes meanwhile, so they wait until they are read.
    #[retail(SPHEREPATH::cache_localspace_sphere, 0x0050_C9D0, 0x0050_D4A0, vectors)]
    pub fn cache_localspace_sphere(&mut self, p: &Position, scale: F32) {
        let centers = self.check_centers();
        let block_offset = p.block_offset(&self.check_pos);
        let shrink = (1.0 / scale).store();
        // A missing second sphere is never read, and two cost little more than one.
        for (i, center) in centers.into_iter().enumerate() {
            self.localspace_sphere[i] = Sphere {
                center: (p.block_to_local(block_offset, center) * shrink).store(),
                radius: (shrink * self.local_sphere[i].radius).store(),
            };
        }
        self.localspace_pos = *p;
        self.localspace_shrink = shrink;
    }

    #[inline(always)]
    pub fn forget_check_pos(&mut self) {
        (self.check_centers, self.has_check_reach) = (None, false);
    }

    #[inline(always)]
    pub fn check_centers(&mut self) -> [Vec3; 2] {
        match self.check_centers {
            Some(centers) => centers,
            None => *self.check_centers.insert(self.find_check_centers()),
        }
    }

    #[shortcut(upright_check_centers)]
    #[inline(always)]
    fn find_check_centers(&self) -> [Vec3; 2] {
        let [foot, head] = self.local_sphere;
        [
            self.check_pos.local_to_block(foot.center),
            self.check_pos.local_to_block(head.center),
        ]
    }

    /// A sphere's centre at the good position, in the obstacle's space.
    #[retail(within = 0x0050_C9D0)]
    pub fn localspace_curr_center(&self, sphere_num: usize) -> Vec3 {
        let center = self.local_sphere[sphere_num].center;
        (self.localspace_pos.localtolocal(&self.curr_pos, center) * self.localspace_shrink).store()
    }

    /// Straight up, in the obstacle's space.
    #[retail(within = 0x0050_C9D0)]
    #[inline]
    pub fn localspace_z(&self) -> Vec3 {
        let [x, y, z] = &self.localspace_pos.frame.axes;
        let up = |axis: &Wide| (axis.y + axis.x) * 0.0 + axis.z;
        Wide::new(up(x), up(y), up(z)).store()
    }

    /// From the good position's landblock to the trial position's.
    #[retail(
        SPHEREPATH::get_curr_pos_check_pos_block_offset,
        0x0050_9FD0,
        0x0050_AAA0,
        vectors
    )]
    #[inline]
    pub fn get_curr_pos_check_pos_block_offset(&self) -> Vec3 {
        landdefs::get_block_offset(self.curr_pos.objcell_id, self.check_pos.objcell_id)
    }

    /// Sets the trial position.
    #[retail(SPHEREPATH::set_check_pos, 0x0050_A8B0, 0x0050_B380, vectors)]
    #[inline(always)]
    pub fn set_check_pos(&mut self, p: Position, cell: Option<CellRef>) {
        self.check_pos = p;
        self.check_cell = cell;
        self.cell_array_valid = false;
        self.cache_global_sphere(None);
    }

    /// Moves the trial position.
    #[retail(SPHEREPATH::add_offset_to_check_pos, 0x0050_9D10, 0x0050_A7E0, vectors)]
    pub fn add_offset_to_check_pos(&mut self, offset: Vec3) {
        self.cell_array_valid = false;
        self.check_pos.frame.origin = (self.check_pos.frame.origin + offset).store();
        self.cache_global_sphere(Some(offset));
    }

    /// Moves the trial position. Retail's spheres call this copy, with a radius that it ignores.
    #[retail(SPHEREPATH::add_offset_to_check_pos, 0x0053_6A60, 0x0053_77A0, vectors)]
    pub fn add_sphere_offset_to_check_pos(&mut self, offset: Vec3) {
        self.cell_array_valid = false;
        self.check_pos.frame.origin = (self.check_pos.frame.origin + offset).store();
        self.cache_global_sphere(Some(offset));
    }

    /// Restates the trial position in another cell, and outdoors in that cell's landblock.
    #[retail(SPHEREPATH::adjust_check_pos, 0x0050_CC00, 0x0050_D6D0, vectors)]
    #[shortcut(upkeep = forget_reach)]
    #[inline]
    pub fn adjust_check_pos(&mut self, cell_id: CellId) {
        if !cell_id.is_indoors() {
            let offset = landdefs::get_block_offset(cell_id, self.check_pos.objcell_id);
            self.cache_global_sphere(Some(offset));
            self.check_pos.frame.origin = (offset + self.check_pos.frame.origin).store();
        }
        self.check_pos.objcell_id = cell_id;
    }

    /// Remembers the trial position.
    #[retail(SPHEREPATH::save_check_pos, 0x0050_A880, 0x0050_B350, vectors)]
    #[inline]
    pub fn save_check_pos(&mut self) {
        self.backup_cell = self.check_cell;
        self.backup_check_pos = self.check_pos;
    }

    /// Goes back to the remembered trial position.
    #[retail(SPHEREPATH::restore_check_pos, 0x0050_B100, 0x0050_BBD0, vectors)]
    pub fn restore_check_pos(&mut self) {
        self.check_pos = self.backup_check_pos;
        self.check_cell = self.backup_cell;
        self.cell_array_valid = false;
        self.cache_global_sphere(None);
    }
}
