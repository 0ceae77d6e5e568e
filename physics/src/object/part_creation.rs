//! `CPartArray`, `CPhysicsPart` and `CSetup`: making an object's shape of the game's records.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::parts::UNSCALED;
use super::{GfxObj, PartArray, PhysicsObj, Setup, SetupPart};
use crate::annotation::retail;
use crate::api::loading::Database;
use crate::math::{F32, Frame, Vec3};
use crate::motion::{AnimData, AnimSequence};

/// The placement that a new object takes.
pub const RESTING: u32 = 0x65;
/// The degrade mode of a part that is not turned to face the camera.
const DRAWN_AS_IT_IS: u32 = 1;

/// `CSetup` as the game's files have it: its parts are ids, and it has several poses.
#[derive(Debug, Default)]
pub struct SetupFile {
    pub id: u32,
    /// It has no parts.
    pub shape: Setup,
    /// Each one's gfxobj and scale.
    pub parts: Vec<(u32, Vec3)>,
    pub placement_frames: BTreeMap<u32, Vec<Frame>>,
    pub default_anim_id: u32,
    pub default_script_id: u32,
    pub default_mtable_id: u32,
    pub may_lack_parts: bool,
}

#[retail(loading)]
impl SetupFile {
    /// The setup of a gfxobj alone. Its sorting sphere takes no notice of a degrade table.
    #[retail(CSetup::makeSimpleSetup, 0x0052_0090, 0x0052_0BB0)]
    fn make_simple_setup(db: &mut Database, gfxobj_id: u32) -> SetupFile {
        let gfxobj = db.gfxobj(gfxobj_id, false);
        let sphere = gfxobj.and_then(|it| it.solid.bounding_sphere());
        SetupFile {
            id: gfxobj_id,
            shape: Setup {
                sorting_sphere: sphere.unwrap_or_default(),
                ..Setup::default()
            },
            parts: vec![(gfxobj_id, UNSCALED)],
            placement_frames: BTreeMap::from([(0, vec![Frame::IDENTITY])]),
            ..SetupFile::default()
        }
    }
}

#[retail(loading)]
impl SetupPart {
    /// The solid that stands for a gfxobj: the first level of its degrade table, or else itself.
    #[retail(CPhysicsPart::LoadGfxObjArray, 0x0050_DCF0, 0x0050_E7C0)]
    fn load_gfxobj_array(db: &mut Database, root_id: u32) -> Option<Arc<GfxObj>> {
        let root = db.gfxobj(root_id, false)?;
        let Some(degrades) = db.degrades(root.degrades) else {
            return Some(root.solid);
        };
        // The other levels are only drawn.
        let first = degrades.first()?;
        Some(db.gfxobj(first.gfxobj, first.mode != DRAWN_AS_IT_IS)?.solid)
    }

    /// The solid that a part takes for an id, if it loads.
    #[retail(CPhysicsPart::SetPart, 0x0050_E700, 0x0050_F1D0)]
    fn set_part(db: &mut Database, gfxobj_id: u32) -> Option<Arc<GfxObj>> {
        if gfxobj_id == 0 {
            db.note_absent(|| "one of its parts has the id 0".to_owned());
            return None;
        }
        SetupPart::load_gfxobj_array(db, gfxobj_id)
    }

    /// Makes a part, if its solid loads.
    #[retail(CPhysicsPart::makePhysicsPart, 0x0050_E760, 0x0050_F230)]
    fn make_physics_part(db: &mut Database, gfxobj_id: u32) -> Option<SetupPart> {
        Some(SetupPart {
            gfxobj: SetupPart::set_part(db, gfxobj_id)?,
            frame: Frame::IDENTITY,
            default_scale: UNSCALED,
        })
    }
}

#[retail(loading)]
impl PartArray {
    /// The record that it was made of.
    pub fn file(&self) -> Option<&Arc<SetupFile>> {
        self.setup.as_ref()?.file.as_ref()
    }

    /// Makes every part of a setup. It fails if there are none, or if any does not load.
    #[retail(CPartArray::InitParts, 0x0051_7F40, 0x0051_8A70)]
    fn init_parts(&mut self, db: &mut Database, file: &Arc<SetupFile>) -> bool {
        if file.parts.is_empty() && !file.may_lack_parts {
            db.note_absent(|| "it has no parts".to_owned());
            return false;
        }
        let mut setup = file.shape.clone();
        for &(id, default_scale) in &file.parts {
            let Some(mut part) = SetupPart::make_physics_part(db, id) else {
                return false;
            };
            part.default_scale = default_scale;
            setup.parts.push(part);
        }
        setup.file = Some(file.clone());
        *self = PartArray::new(Arc::new(setup));
        true
    }

    /// Starts the setup's own animation, and gives the object its defaults.
    #[retail(CPartArray::InitDefaults, 0x0051_8980, 0x0051_94B0)]
    fn init_defaults(&mut self, db: &mut Database, owner: &mut PhysicsObj, file: &SetupFile) {
        if file.default_anim_id != 0 {
            let anim_data = AnimData {
                anim_id: file.default_anim_id,
                anim: db.animation(file.default_anim_id),
                low_frame: 0,
                high_frame: -1,
                framerate: F32(30.0),
            };
            let sequence = self.sequence.insert(AnimSequence::empty());
            sequence.append_animation(anim_data);
        }
        owner.init_defaults(file);
    }

    /// Takes the shape of one gfxobj.
    #[retail(CPartArray::SetMeshID, 0x0051_9150, 0x0051_9C80)]
    fn set_mesh_id(&mut self, db: &mut Database, mesh_id: u32) -> bool {
        if mesh_id == 0 {
            return false;
        }
        let file = Arc::new(SetupFile::make_simple_setup(db, mesh_id));
        self.init_parts(db, &file)
    }

    /// Takes the shape of a setup.
    #[retail(CPartArray::SetSetupID, 0x0051_9330, 0x0051_9E60)]
    fn set_setup_id(&mut self, db: &mut Database, owner: &mut PhysicsObj, setup_id: u32) -> bool {
        let Some(file) = db.setup(setup_id) else {
            return false;
        };
        if !self.init_parts(db, &file) {
            return false;
        }
        self.init_defaults(db, owner, &file);
        true
    }

    /// Takes one of the setup's poses, or else pose 0. Says whether it has either.
    #[retail(CPartArray::SetPlacementFrame, 0x0051_93D0, 0x0051_9F00)]
    pub fn set_placement_frame(&mut self, placement_id: u32) -> bool {
        let (Some(file), Some(setup)) = (self.file().cloned(), &mut self.setup) else {
            return false;
        };
        let placements = &file.placement_frames;
        let Some(frames) = placements.get(&placement_id).or(placements.get(&0)) else {
            return false;
        };
        for (part, frame) in Arc::make_mut(setup).parts.iter_mut().zip(frames) {
            part.frame = *frame;
        }
        true
    }

    /// Makes the parts of a setup, at rest.
    #[retail(CPartArray::CreateSetup, 0x0051_95A0, 0x0051_A0D0)]
    pub fn create_setup(
        db: &mut Database,
        owner: &mut PhysicsObj,
        setup_id: u32,
    ) -> Option<PartArray> {
        let mut made = PartArray::default();
        if !made.set_setup_id(db, owner, setup_id) {
            return None;
        }
        made.set_placement_frame(RESTING);
        Some(made)
    }

    /// Makes the one part of a gfxobj.
    #[retail(CPartArray::CreateMesh, 0x0051_9640, 0x0051_A170)]
    pub fn create_mesh(db: &mut Database, mesh_id: u32) -> Option<PartArray> {
        let mut made = PartArray::default();
        if !made.set_mesh_id(db, mesh_id) {
            return None;
        }
        made.set_placement_frame(RESTING);
        Some(made)
    }
}
