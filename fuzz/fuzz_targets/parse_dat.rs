//! The game's two data files, with a marker between them.

#![no_main]

use asheron_dat::Dat;
use asheron_formats::{Error, WorldLoader};
use asheron_scenario::Hex;

const MARKER: &[u8] = b"--cell--";
/// Those of the files in `corpus/dat`.
const CELLS: [u32; 4] = [0x1BE0_0100, 0x64C0_0040, 0x93EB_0100, 0xE0D6_0022];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(at) = bytes.windows(MARKER.len()).position(|it| it == MARKER) else {
        return;
    };
    let (portal, cell) = (&bytes[..at], &bytes[at + MARKER.len()..]);
    let dat = Dat::from_bytes(portal.to_vec(), cell.to_vec()).map_err(Error::from);
    if let Ok(loader) = dat.and_then(|dat| WorldLoader::new(&[], Some(dat))) {
        for cell in CELLS {
            let _ = loader.around(&[Hex(cell)].into(), Default::default(), &[]);
        }
    }
});
