//! The loader, on records that a port holds itself. `asheron-dat` holds it to the reference.

use std::collections::BTreeMap;

use asheron_physics::geometry::{
    AnimationFrames, Building, BuildingPortal, CylSphere, Geometry, IndoorCell, Landblock, Mesh,
    MotionTable, Part, Setup,
};
use asheron_physics::glam::Vec3;
use asheron_physics::loading::{
    CellRecord, Degrade, GameFiles, GfxObjRecord, LandblockRecord, Loader, Read, SceneObject,
    SetupRecord, StaticKind, StaticObject,
};
use asheron_physics::{CellId, Frame, Position, World};

const HOME: u32 = 0x2020_0000;
const HALL: CellId = CellId(HOME | 0x100);
const CELLAR: CellId = CellId(HOME | 0x101);
const CUBE: u32 = 0x0100_0001;
const BILLBOARD: u32 = 0x0100_0002;
const DAMAGED: u32 = 0x0100_0003;
const POST: u32 = 0x0200_0001;

/// One level landblock with a road along its west side, a house, and a post at every vertex.
struct Files;

fn at(model: u32, x: f32, y: f32) -> StaticObject {
    let frame = Frame::at(Vec3::new(x, y, 10.0));
    StaticObject { model, frame }
}

impl GameFiles for Files {
    fn scene_types(&mut self) -> Result<Vec<Vec<Vec<u32>>>, String> {
        Ok(vec![vec![vec![1]]])
    }

    fn scene(&mut self, _: u32) -> Read<Vec<SceneObject>> {
        Ok(Some(vec![SceneObject {
            model: POST,
            frame: Frame::at(Vec3::new(3.0, 3.0, 99.0)),
            frequency: 1.0,
            displacement: [1.0; 2],
            scale: [2.0, 3.0],
            max_rotation: 360.0,
            slope: [0.5, 1.0],
            aligns: false,
            is_weenie: false,
        }]))
    }

    fn landblock(&mut self, id: CellId) -> Read<LandblockRecord> {
        let (mut house, mut door) = (Building::default(), BuildingPortal::default());
        door.stab_list = vec![HALL];
        (house.gfxobj, house.frame) = (CUBE, at(CUBE, 100.0, 100.0).frame);
        house.portals = vec![door];
        let mut landblock = Landblock::level(10.0);
        landblock.terrain[..9].fill(1);
        landblock.buildings = vec![house];
        let statics = [BILLBOARD, DAMAGED, 0].map(|it| at(it, 50.0, 50.0)).into();
        Ok((id.0 == HOME | 0xFFFF).then_some(LandblockRecord { landblock, statics }))
    }

    fn cell(&mut self, id: CellId) -> Read<CellRecord> {
        let mut cell = IndoorCell::default();
        cell.seen_outside = id == HALL;
        cell.stab_list = vec![HALL, CELLAR];
        let statics = vec![at(CUBE, 100.0, 100.0)];
        Ok(Some(CellRecord { cell, statics }))
    }

    fn setup(&mut self, id: u32) -> Read<SetupRecord> {
        let mut setup = Setup::of_parts(vec![Part::new(CUBE, Frame::default())]);
        setup.cylspheres = vec![CylSphere::default()];
        let pose = |z| vec![Frame::at(Vec3::Z * z)];
        Ok((id == POST).then(|| SetupRecord {
            setup,
            placements: BTreeMap::from([(0, pose(1.0)), (0x65, pose(2.0))]),
            ..SetupRecord::default()
        }))
    }

    fn gfxobj(&mut self, id: u32) -> Read<GfxObjRecord> {
        let cube = Mesh::cuboid(Vec3::NEG_ONE, Vec3::ONE);
        let (mesh, degrades) = match id {
            CUBE => (cube, 0),
            BILLBOARD => (Mesh::default(), 1),
            _ => return Err("portal: it is cut off".to_owned()),
        };
        let gfxobj = mesh.into();
        Ok(Some(GfxObjRecord { gfxobj, degrades }))
    }

    fn degrades(&mut self, _: u32) -> Read<Vec<Degrade>> {
        let (gfxobj, mode) = (CUBE, 2);
        Ok(Some(vec![Degrade { gfxobj, mode }]))
    }

    fn motion_table(&mut self, _: u32) -> Read<MotionTable> {
        Ok(None)
    }

    fn animation(&mut self, _: u32) -> Read<AnimationFrames> {
        Ok(None)
    }
}

fn loaded_at(cell: CellId) -> (Loader, World) {
    let (mut loader, mut world) = (Loader::new(Files), World::new(&Geometry::default()));
    let player = Position::new(cell, Vec3::splat(100.0));
    loader.follow(&mut world, player).unwrap();
    (loader, world)
}

#[test]
fn scenery_stands_on_the_ground_off_the_road_and_away_from_buildings() {
    let (loader, world) = loaded_at(CellId(HOME | 1));
    let [(CUBE, house)] = loader.buildings(&world, CellId(HOME))[..] else {
        panic!("the house is not there");
    };
    let mut scenery = loader.placed(&world);
    scenery.retain(|it| it.kind == StaticKind::Scenery);
    // All 49 inner vertices have a post, but for those that the house's cell takes.
    assert!(scenery.len() >= 45, "{}", scenery.len());
    for post in scenery {
        let Position { cell, origin, .. } = post.position;
        assert!(origin.z == 10.0 && origin.x >= 5.0 && cell != house.cell);
        assert!((2.0..3.0).contains(&post.scale) && world.objects_in(cell).contains(&post.handle));
    }
}

#[test]
fn a_room_brings_what_it_sees_and_a_cellar_drops_the_outdoors() {
    let (mut loader, mut world) = loaded_at(CellId(HOME | 1));
    assert!(loader.rooms().eq([HALL]));
    for (room, landblocks) in [(HALL, 1), (CELLAR, 0), (HALL, 1)] {
        let player = Position::new(room, Vec3::splat(100.0));
        loader.follow(&mut world, player).unwrap();
        assert!(loader.rooms().eq([HALL, CELLAR]));
        assert_eq!(loader.landblocks().count(), landblocks);
    }
    loader.load(&mut world, &[], &[CELLAR]).unwrap();
    assert_eq!(world.objects().count(), 1);
}

#[test]
fn models_follow_degrade_tables_and_placements_and_damage_is_told_from_absence() {
    let (mut loader, mut world) = loaded_at(CellId(HOME | 1));
    let skipped = loader.take_skipped();
    let kinds = skipped.iter().map(|it| (it.model, it.is_damage));
    assert!(kinds.eq([(Some(0), false), (Some(DAMAGED), true)]));
    assert!(skipped[1].to_string().ends_with("portal: it is cut off"));

    let billboard = loader.model(&mut world, BILLBOARD).unwrap().parts[0];
    assert_eq!((billboard.solid, billboard.always_2d), (CUBE, true));
    let post = loader.model(&mut world, POST).unwrap().parts[0];
    assert_eq!(post.part.frame.origin.z, 2.0);
    assert_eq!(loader.add_setup(&mut world, POST), Ok(None));
    assert!(loader.add_setup(&mut world, POST + 1).is_err());
    assert!(loader.add_motion_table(&mut world, 1).is_err());
}
