//! Runs a player east by keys, over the border of a landblock, with the world loaded as they go.
//!
//! It uses the bundled files, or the game's own if it is given their folder.

use std::error::Error;
use std::io::Read;
use std::path::Path;

use asheron_dat::Dat;
use asheron_physics::geometry::Geometry;
use asheron_physics::glam::Vec3;
use asheron_physics::loading::Loader;
use asheron_physics::{CellId, Character, Command, Object, Position, World};
use flate2::read::GzDecoder;

const HUMAN: u32 = 0x0200_0001;
const TOWN: CellId = CellId(0xA9B4_0000);
const FRAME: f64 = 1.0 / 25.0;

fn bundled() -> Result<Dat, Box<dyn Error>> {
    let unpack = |packed: &[u8]| {
        let mut bytes = Vec::new();
        GzDecoder::new(packed)
            .read_to_end(&mut bytes)
            .map(|_| bytes)
    };
    let portal = unpack(include_bytes!(
        "../../../corpus/scenery/client_portal.dat.gz"
    ))?;
    let cell = unpack(include_bytes!(
        "../../../corpus/scenery/client_cell_1.dat.gz"
    ))?;
    Ok(Dat::from_bytes(portal, cell)?)
}

/// Gives where the player is after twenty seconds.
pub fn walk(dat: Dat) -> Result<Position, Box<dyn Error>> {
    let (mut loader, mut world) = (Loader::new(dat), World::new(&Geometry::default()));
    let table = loader
        .add_setup(&mut world, HUMAN)?
        .ok_or("the player has no motion table")?;
    loader.add_motion_table(&mut world, table)?;

    let start = Position::outdoors(TOWN, Vec3::new(150.0, 84.0, 100.0)).ok_or("off the map")?;
    let mut at = start.facing(90.0);
    loader.follow(&mut world, at)?;
    let object = Object::creature(0x5000_0001, HUMAN, at, Character::new(200, 200));
    let player = world.enter_world(&object.with_motion_table(table))?;
    world.set_player(Some(player));
    let gone = "the player was removed";

    world.object_mut(player).ok_or(gone)?.hold_run(true)?;
    (world.object_mut(player).ok_or(gone)?).press(Command::WALK_FORWARD)?;
    while world.time() < 20.0 {
        world.set_time(world.time() + FRAME);
        world.use_time(&mut ())?;
        let last = at.cell;
        at = world.object(player).ok_or(gone)?.position();
        loader.follow(&mut world, at)?;
        if at.cell != last {
            let (time, objects) = (world.time(), world.objects().count());
            println!(
                "{time:4.1} s  {} {:.1}, among {objects} objects",
                at.cell, at.origin
            );
        }
    }
    for skipped in loader.take_skipped() {
        println!("left out: {skipped}");
    }
    Ok(at)
}

fn main() -> Result<(), Box<dyn Error>> {
    let dat = match std::env::args_os().nth(1) {
        Some(folder) => Dat::open(Path::new(&folder))?,
        None => bundled()?,
    };
    walk(dat).map(drop)
}
