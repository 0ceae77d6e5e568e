//! A dungeon of any size.

use asheron_physics::State;
use asheron_scenario::{CylSphere, Hex, Object, Position, Setup, WorldFile};

use crate::corpus::case;

/// The rooms of the game's largest dungeon.
pub const LARGEST_DUNGEON: usize = 4213;
const POST: Hex = Hex(0x0200_E000);

/// Copies of a bundled corridor, side by side, with a post in every other room.
pub fn dungeon(rooms: usize) -> WorldFile {
    let corridor = case("corridor-01").world.file.cells.clone();
    let mut world = WorldFile::default();
    let post = CylSphere {
        low_pt: [0.0; 3],
        height: 2.0,
        radius: 0.2,
    };
    world.setups.push(Setup {
        id: POST,
        cylspheres: vec![post],
        ..Setup::default()
    });
    for (index, cell) in corridor.iter().cycle().take(rooms).enumerate() {
        let (mut cell, copy) = (cell.clone(), index / corridor.len());
        let neighbours = cell.portals.iter_mut().map(|it| &mut it.other_cell_id);
        for id in neighbours.chain(&mut cell.stab_list).chain([&mut cell.id]) {
            id.0 += (copy * corridor.len()) as u32;
        }
        cell.frame.origin[0] += 20.0 * (copy % 8) as f32;
        cell.frame.origin[2] += 6.0 * (copy / 8) as f32;
        let position = Position {
            objcell_id: cell.id,
            origin: cell.frame.origin,
            quat: cell.frame.quat,
        };
        world.objects.extend((index % 2 == 1).then_some(Object {
            id: Hex(0),
            setup: POST,
            position,
            state: Hex(State::STATIC.bits()),
            scale: 1.0,
            scenery: false,
            weenie: None,
            motion_table: None,
            transient_state: None,
        }));
        world.cells.push(cell);
    }
    world
}
