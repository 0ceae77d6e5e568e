//! What `--world` takes: worlds, and dumps of cells and gfxobjs.

#![no_main]

use asheron_formats::WorldLoader;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = asheron_fuzz::file(".json", bytes);
    if let Ok(loader) = WorldLoader::new(&[file.to_path_buf()], None) {
        let _ = loader.around(&Default::default(), Default::default(), &[]);
    }
});
