//! What `DBObj::Get` is to retail: records by id, checked and kept. It notes what does not load.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use super::{Degrade, GameFiles, Read, SceneObject, SetupRecord, Skipped, StaticObject};
use crate::api::error::require_finite;
use crate::cells::{Building, CellRef, EnvCell, Landscape, ObjectDesc, Polygons, Region, Stab};
use crate::math::F32;
use crate::motion::{AnimationFile, MotionTable};
use crate::object::{GfxObj, SetupFile};
use crate::shapes::PolygonId;
use crate::{CellId, Error, Frame, Position};

const PORTAL_FILE: &str = "client_portal.dat";
const CELL_FILE: &str = "client_cell_1.dat";
/// With more records of one kind than this, those that nothing uses are dropped.
const KEPT: usize = 2048;

type Cache<K, T> = BTreeMap<K, Read<T>>;

#[derive(Clone)]
pub struct GfxObjFile {
    pub solid: Arc<GfxObj>,
    pub degrades: u32,
    polygons: Arc<[PolygonId]>,
}

/// Why the object that is being made may fail.
#[derive(Default)]
struct Trouble {
    absent: Option<String>,
    damage: Option<String>,
}

pub struct Database {
    files: Box<dyn GameFiles>,
    /// The world's own, lent for the length of a call to the loader.
    pub polygons: Polygons,
    pub cur_time: f64,
    /// By id, and by whether it is a billboard.
    gfxobjs: Cache<(u32, bool), GfxObjFile>,
    degrades: Cache<u32, Arc<[Degrade]>>,
    setups: Cache<u32, Arc<SetupFile>>,
    animations: Cache<u32, Arc<AnimationFile>>,
    scenes: Cache<u32, Arc<[ObjectDesc]>>,
    region: Option<Result<Arc<Region>, String>>,
    trouble: Trouble,
    pub(super) skipped: BTreeSet<Skipped>,
    made: u64,
}

fn invalid(file: &str, id: u32, cause: impl fmt::Display) -> String {
    format!("{file}: record {id:#010X} cannot be right: {cause}")
}

/// Makes something of a record of the portal file, if there is one.
fn checked<R, T>(id: u32, read: Read<R>, check: impl FnOnce(R) -> Result<T, Error>) -> Read<T> {
    (read?.map(check).transpose()).map_err(|cause| invalid(PORTAL_FILE, id, cause))
}

fn setup_file(id: u32, record: SetupRecord) -> Result<Arc<SetupFile>, Error> {
    let mut frames = record.placements.values().flatten();
    require_finite(frames.all(Frame::is_finite), "a placement")?;
    let pose =
        |(&id, frames): (&u32, &Vec<Frame>)| (id, frames.iter().map(|&it| it.into()).collect());
    let parts = record.setup.parts.iter();
    Ok(Arc::new(SetupFile {
        id,
        shape: record.setup.build_shape()?,
        parts: parts.map(|it| (it.gfxobj, it.scale.into())).collect(),
        placement_frames: record.placements.iter().map(pose).collect(),
        default_anim_id: record.default_animation,
        default_script_id: record.default_script,
        default_mtable_id: record.default_motion_table,
        may_lack_parts: record.may_lack_parts,
    }))
}

fn object_desc(given: &SceneObject) -> Result<ObjectDesc, Error> {
    let pairs = [
        [given.frequency, given.max_rotation],
        given.displacement,
        given.scale,
        given.slope,
    ];
    let are_finite = pairs.as_flattened().iter().all(|it| it.is_finite());
    require_finite(are_finite && given.frame.is_finite(), "an object")?;
    let [
        [freq, max_rot],
        [displace_x, displace_y],
        [min_scale, max_scale],
        [min_slope, max_slope],
    ] = pairs.map(|pair| pair.map(F32));
    Ok(ObjectDesc {
        obj_id: given.model,
        base_loc: given.frame.into(),
        freq,
        displace_x,
        displace_y,
        min_scale,
        max_scale,
        max_rot,
        min_slope,
        max_slope,
        align: given.aligns,
        weenie_obj: given.is_weenie,
    })
}

impl Trouble {
    /// A record that an object can do without, unless it is damaged.
    fn optional<T: Clone>(&mut self, read: &Read<T>) -> Option<T> {
        read.clone()
            .map_err(|cause| self.damage = Some(cause))
            .ok()?
    }

    fn required<T: Clone>(&mut self, kind: &str, id: u32, read: &Read<T>) -> Option<T> {
        if matches!(read, Ok(None)) {
            self.absent = Some(format!("there is no {kind} {id:#010X}"));
        }
        self.optional(read)
    }
}

impl Database {
    pub(super) fn new(files: Box<dyn GameFiles>) -> Self {
        Self {
            files,
            polygons: Polygons::default(),
            cur_time: 0.0,
            gfxobjs: Cache::new(),
            degrades: Cache::new(),
            setups: Cache::new(),
            animations: Cache::new(),
            scenes: Cache::new(),
            region: None,
            trouble: Trouble::default(),
            skipped: BTreeSet::new(),
            made: 0,
        }
    }

    pub fn next_number(&mut self) -> u64 {
        self.made += 1;
        self.made
    }

    pub fn note_absent(&mut self, cause: impl FnOnce() -> String) {
        self.trouble.absent = Some(cause());
    }

    fn skip(&mut self, cell: CellId, model: Option<u32>, cause: String, is_damage: bool) {
        self.skipped.insert(Skipped {
            cell,
            model,
            cause,
            is_damage,
        });
    }

    /// Notes an object whose records are each in order, and together cannot be right.
    pub fn refuse_object(&mut self, model: u32, cell: CellId, fault: &str) {
        let cause = format!("{PORTAL_FILE} or {CELL_FILE} cannot be right: {fault}");
        self.skip(cell, Some(model), cause, true);
    }

    /// What `make` makes, unless it met a damaged record: nobody knows what retail makes then.
    pub(super) fn try_making<T>(
        &mut self,
        model: u32,
        cell: CellId,
        make: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Result<T, Skipped> {
        self.trouble = Trouble::default();
        let made = make(self);
        let Trouble { absent, damage } = std::mem::take(&mut self.trouble);
        let is_damage = damage.is_some();
        made.filter(|_| !is_damage).ok_or_else(|| Skipped {
            cell,
            model: Some(model),
            cause: (damage.or(absent)).unwrap_or_else(|| "a degrade table is empty".to_owned()),
            is_damage,
        })
    }

    /// The same, with a failure noted.
    pub fn attempt<T>(
        &mut self,
        model: u32,
        cell: CellId,
        make: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let made = self.try_making(model, cell, make);
        made.map_err(|skipped| self.skipped.insert(skipped)).ok()
    }

    pub fn gfxobj(&mut self, id: u32, always_2d: bool) -> Option<GfxObjFile> {
        let read = self.gfxobjs.entry((id, always_2d)).or_insert_with(|| {
            checked(id, self.files.gfxobj(id), |mut record| {
                record.gfxobj.always_2d = always_2d;
                let count = record.gfxobj.mesh.polygons.len();
                let polygons = self.polygons.next_ids().take(count).collect();
                Ok(GfxObjFile {
                    solid: Arc::new(record.gfxobj.build(id, &mut self.polygons)?),
                    degrades: record.degrades,
                    polygons,
                })
            })
        });
        self.trouble.required("gfxobj", id, read)
    }

    pub fn degrades(&mut self, id: u32) -> Option<Arc<[Degrade]>> {
        let read = || checked(id, self.files.degrades(id), |levels| Ok(levels.into()));
        (id != 0).then(|| {
            self.trouble
                .optional(self.degrades.entry(id).or_insert_with(read))
        })?
    }

    pub fn setup(&mut self, id: u32) -> Option<Arc<SetupFile>> {
        let read = || checked(id, self.files.setup(id), |record| setup_file(id, record));
        (self.trouble).required("setup", id, self.setups.entry(id).or_insert_with(read))
    }

    pub fn animation(&mut self, id: u32) -> Option<Arc<AnimationFile>> {
        let read = || {
            checked(id, self.files.animation(id), |it| {
                it.checked().map(Arc::new)
            })
        };
        (self.trouble).optional(self.animations.entry(id).or_insert_with(read))
    }

    /// With all its animations.
    pub(super) fn motion_table(&mut self, id: u32) -> Option<MotionTable> {
        let read = checked(id, self.files.motion_table(id), |it| {
            it.check().map(|()| it)
        });
        let table = self.trouble.required("motion table", id, &read)?;
        let links = table.links.values().flat_map(BTreeMap::values);
        let entries = (table.cycles.values().chain(table.modifiers.values())).chain(links);
        let ids = entries.flat_map(|entry| &entry.anims).map(|it| it.anim_id);
        let animations = ids.filter_map(|id| Some((id, self.animation(id)?)));
        Some(table.build(id, &animations.collect()))
    }

    /// Damage is put down to the landblock that asks.
    pub fn region(&mut self, landblock: CellId) -> Option<Arc<Region>> {
        let read = || self.files.scene_types().map(Region::new).map(Arc::new);
        let region = self.region.get_or_insert_with(read).clone();
        region
            .map_err(|cause| self.skip(landblock, None, cause, true))
            .ok()
    }

    /// Likewise.
    pub fn scene(&mut self, id: u32, landblock: CellId) -> Option<Arc<[ObjectDesc]>> {
        if id == 0 {
            return None;
        }
        let read = || {
            checked(id, self.files.scene(id), |it| {
                it.iter().map(object_desc).collect()
            })
        };
        let scene = self.scenes.entry(id).or_insert_with(read).clone();
        self.found(landblock, scene, || format!("there is no scene {id:#010X}"))
    }

    /// A record that a room or a landblock needs. Its lack is noted.
    fn found<T>(
        &mut self,
        cell: CellId,
        read: Read<T>,
        absent: impl FnOnce() -> String,
    ) -> Option<T> {
        match read {
            Ok(Some(record)) => return Some(record),
            Ok(None) => self.skip(cell, None, absent(), false),
            Err(cause) => self.skip(cell, None, cause, true),
        }
        None
    }

    fn stabs(&mut self, cell: CellId, listed: &[StaticObject]) -> Vec<Stab> {
        let mut stabs = Vec::with_capacity(listed.len());
        for &StaticObject { model, frame } in listed {
            match require_finite(frame.is_finite(), "a static object's frame") {
                Ok(()) => stabs.push(Stab {
                    id: model,
                    frame: frame.into(),
                }),
                Err(cause) => self.skip(cell, Some(model), invalid(CELL_FILE, cell.0, cause), true),
            }
        }
        stabs
    }

    /// A room, the ids of its polygons, and its list of static objects.
    pub fn room(&mut self, this: CellRef) -> Option<(EnvCell, Vec<PolygonId>, Vec<Stab>)> {
        let id = this.id;
        let read = match id.number() {
            0x100..=0xFFFD => self.files.cell(id),
            _ => Ok(None),
        };
        let record = self.found(id, read, || "there is no such cell".to_owned())?;
        let count = record.cell.mesh.polygons.len();
        let polygons = self.polygons.next_ids().take(count).collect();
        let built = record.cell.build(this, &mut self.polygons);
        let built =
            built.map_err(|cause| self.skip(id, None, invalid(CELL_FILE, id.0, cause), true));
        Some((built.ok()?, polygons, self.stabs(id, &record.statics)))
    }

    /// Adds a landblock with the buildings that load, and gives its list of static objects.
    pub fn load_landblock(&mut self, landscape: &mut Landscape, id: CellId) -> Option<Vec<Stab>> {
        // The files need not have every landblock, so a missing one is not noted.
        let read = self.files.landblock(id).transpose()?;
        let record = read
            .map_err(|cause| self.skip(id, None, cause, true))
            .ok()?;
        let mut buildings = Vec::new();
        for (index, given) in record.landblock.buildings.iter().enumerate() {
            let cell = Position::outdoors(id, given.frame.origin).map_or(id, |it| it.cell);
            let (model, portals) = (given.gfxobj, given.build_portals());
            match given.checked_frame() {
                Ok(frame) => {
                    let make = |db: &mut Self| Building::make_building(db, model, portals, index);
                    buildings.extend(self.attempt(model, cell, make).map(|it| (it, frame)));
                }
                Err(cause) => self.skip(cell, Some(model), invalid(CELL_FILE, id.0, cause), true),
            }
        }
        let added = record.landblock.add_to(landscape, id, buildings);
        added
            .map_err(|cause| self.skip(id, None, invalid(CELL_FILE, id.0, cause), true))
            .ok()?;
        Some(self.stabs(id, &record.statics))
    }

    /// Drops the records that nothing uses, so that a long journey does not fill the memory.
    pub(super) fn trim(&mut self) {
        if self.gfxobjs.len() > KEPT {
            self.gfxobjs.retain(|_, read| match read {
                Ok(Some(file)) if Arc::strong_count(&file.solid) > 1 => true,
                Ok(Some(file)) => {
                    self.polygons.release(&file.polygons);
                    false
                }
                _ => false,
            });
        }
        trim(&mut self.degrades);
        trim(&mut self.setups);
        trim(&mut self.animations);
        trim(&mut self.scenes);
    }
}

fn trim<T: ?Sized>(cache: &mut Cache<u32, Arc<T>>) {
    if cache.len() > KEPT {
        cache.retain(|_, read| matches!(read, Ok(Some(it)) if Arc::strong_count(it) > 1));
    }
}
