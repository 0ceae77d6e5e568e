//! Files that cannot be used say why.

use asheron_dat::Dat;
use asheron_scenario::Hex;
use asheron_testkit::dat::*;

const TOWN: Hex = Hex(0xE0D6_0000);
const BLOCK_SIZE_AT: usize = 0x144;
const ROOT_AT: usize = 0x160;

#[test]
fn damage_is_named() {
    type Damage = fn(&mut Vec<u8>);
    let damages: [(Damage, &str); 9] = [
        (|dat| dat.truncate(dat.len() / 2), "truncated"),
        (|dat| dat.clear(), "truncated"),
        (|dat| dat.fill(b'x'), "not a DAT file"),
        (|dat| drop(dat.drain(..0x14)), "older DAT format"),
        (|dat| *dat = unpacked(PORTAL), "wrong name"),
        (|dat| set_word(dat, BLOCK_SIZE_AT, 0), "block size"),
        (
            |dat| {
                let root = word(dat, ROOT_AT);
                set_word(dat, root as usize, root);
            },
            "block chain",
        ),
        (
            |dat| {
                let root = word(dat, ROOT_AT);
                (1..=62).for_each(|branch| set_word(dat, root as usize + 4 * branch, root));
            },
            "tree has a cycle",
        ),
        (
            |dat| {
                // The count of static objects follows the id and the count of cells.
                let record = places(dat, &[0xE0D6_FFFE, 3])[0];
                set_word(dat, record + 8, u32::MAX);
            },
            "a count of 4294967295",
        ),
    ];
    for (damage, phrase) in damages {
        let mut cell = unpacked(CELL);
        damage(&mut cell);
        let dat = Dat::from_bytes(unpacked(PORTAL), cell);
        let error = dat.and_then(|dat| dat.info(TOWN)).err().expect(phrase);
        assert_eq!(error.file, CELL);
        assert!(error.cause.contains(phrase), "{error}");
    }
}

#[test]
fn the_wrong_folder_is_named() {
    let game = game_folder();
    game.write("old/portal.dat", "");
    for (folder, phrase) in [
        ("out", "there is no client_portal.dat"),
        ("old", "older DAT format"),
        ("game/client_portal.dat", "needs the folder"),
    ] {
        let error = Dat::open(&game.path(folder)).err().expect(folder);
        assert!(
            error.file.ends_with(folder) && error.cause.contains(phrase),
            "{error}"
        );
    }
}
