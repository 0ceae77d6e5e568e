//! The game's two data files, with a marker between them.

#![no_main]

use asheron_dat::Dat;
use asheron_formats::{Listing, WorldLoader};
use asheron_physics::geometry::Geometry;
use asheron_physics::loading::Loader;
use asheron_physics::{CellId, Position, World};
use asheron_scenario::Hex;

const MARKER: &[u8] = b"--cell--";
/// Those of the files in `corpus/dat`, and then in `corpus/scenery`.
const CELLS: [u32; 9] = [
    0x1BE0_0100,
    0x64C0_0040,
    0x93EB_0100,
    0xE0D6_0022,
    0x3F0B_0101,
    0x6BF0_001C,
    0x9722_0001,
    0xA9B4_0100,
    0xDA85_0001,
];
const HUMAN: u32 = 0x0200_0001;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(at) = bytes.windows(MARKER.len()).position(|it| it == MARKER) else {
        return;
    };
    let (portal, cell) = (&bytes[..at], &bytes[at + MARKER.len()..]);
    let Ok(dat) = Dat::from_bytes(portal.to_vec(), cell.to_vec()) else {
        return;
    };
    let (mut loader, mut world) = (Loader::new(dat.clone()), World::new(&Geometry::default()));
    if let Ok(Some(table)) = loader.add_setup(&mut world, HUMAN) {
        let _ = loader.add_motion_table(&mut world, table);
    }
    let worlds = WorldLoader::new(&[], Some(dat.clone())).expect("it reads nothing");
    for cell in CELLS {
        let player = Position::new(CellId(cell), [96.0; 3].into());
        loader.follow(&mut world, player).expect("it is its world");
        let _ = Listing::of(&dat, Hex(cell));
        let _ = worlds.around(&[Hex(cell)].into(), Default::default(), &[]);
    }
});
