use std::collections::BTreeSet;

use asheron_dat::Dat;
use asheron_formats::WorldLoader;
use asheron_scenario::{Hex, WorldFile};
use asheron_testkit::dat::*;

#[test]
fn random_damage_is_reported_and_never_panics() {
    let files = [unpacked(PORTAL), unpacked(CELL)];
    // Where the records of geometry and the nodes of the trees begin.
    let is_id = |word: u32| matches!(word >> 16, 0x0100 | 0x0200 | 0x0D00 | 0xE0D6 | 0x1BE0);
    let targets = files.each_ref().map(|file| {
        let starts = (0..file.len() - 1024).step_by(4);
        starts
            .filter(|&at| is_id(word(file, at)))
            .collect::<Vec<_>>()
    });
    let cells = BTreeSet::from([Hex(0xE0D6_0022), Hex(0x1BE0_0100)]);
    let mut rng = fastrand::Rng::with_seed(1);
    let mut reported = 0;
    let rounds = 400;
    for _ in 0..rounds {
        let mut damaged = files.clone();
        let which = rng.usize(..2);
        for _ in 0..rng.usize(1..4) {
            let at = rng.choice(&targets[which]).unwrap() + rng.usize(..1000);
            let extreme = rng
                .choice([0, 1, u32::MAX, 0x7FC0_0000, 0x7F7F_FFFF])
                .unwrap();
            set_word(
                &mut damaged[which],
                at,
                if rng.bool() { extreme } else { rng.u32(..) },
            );
        }
        let [portal, cell] = damaged;
        let loader = Dat::from_bytes(portal, cell)
            .map_err(Into::into)
            .and_then(|dat| WorldLoader::new(&[], Some(dat)));
        let world = loader.and_then(|loader| loader.around(&cells, WorldFile::default(), &[]));
        reported += usize::from(!world.is_ok_and(|it| it.caveats.is_empty()));
    }
    assert!((rounds / 10..rounds).contains(&reported), "{reported}");
}
