//! The time and peak memory of a first verdict, and of `oracle world check`, on made-up DAT files
//! of the real size. They take a gigabyte of the temporary folder while it runs.

#[expect(dead_code, reason = "it needs no traces")]
mod support;

use std::env;
use std::error::Error;
use std::fs::{self, File};
use std::io::BufWriter;
use std::process::{ExitCode, Stdio};

use asheron_engine::player;
use asheron_scenario::{Frame, Hex, Pose, Position, Scenario};
use asheron_testkit::LARGEST_DUNGEON;
use asheron_testkit::dat::{CELL, PORTAL};
use asheron_testkit::dat_writer::{DatWriter, Packed, Pair, Records, record};

use self::support::measure;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Writer = DatWriter<BufWriter<File>>;

const TOWN: u32 = 0xA9B4_0000;
const DUNGEON: u32 = 0x00D1_0000;
/// Of the pair with scenery. The map is tiled with their terrain.
const TERRAINS: [u32; 4] = [TOWN, 0x2C31_0000, 0x807F_0000, 0xDA85_0000];
/// So many solids stand in the rooms, each with a setup of its own.
const MODELS: u32 = 6000;
const FIRST_MODEL: u32 = 0x4000;
const FILLERS: u32 = 11_000;
/// With these, there are 730,000 rooms and 600,000 objects in them.
const DUNGEON_EVERY: u32 = 22;
const ROOMS: u32 = 244;
const EMPTY_EVERY: u32 = 6;

fn create(name: &str) -> Result<Writer> {
    let file = File::create(format!("game/{name}"))?;
    Ok(DatWriter::new(BufWriter::new(file), name))
}

fn renumbered(id: u32, original: &[u8]) -> Vec<u8> {
    [&id.to_le_bytes(), &original[4..]].concat()
}

fn write_portal(mut pair: Pair) -> Result<()> {
    for number in FIRST_MODEL..FIRST_MODEL + MODELS {
        // One in fifty has the tree of 194 levels.
        let original = if number % 50 == 0 {
            0x0100_1030
        } else {
            0x0100_1005
        };
        let gfxobj = 0x0100_0000 | number;
        (pair.portal).insert(gfxobj, renumbered(gfxobj, &pair.portal[&original]));
        pair.add_setup(0x0200_0000 | number, gfxobj, None, 0);
    }
    let mut file = create(PORTAL)?;
    pair.portal
        .iter()
        .for_each(|(&id, record)| file.add(id, record));
    // Textures and sounds are most of the real file.
    for id in 0x0600_0000..0x0600_0000 + FILLERS {
        file.add(id, &record(id).bytes([0; 72_000]).0);
    }
    file.finish();
    Ok(())
}

/// A row of copies of a room, each with portals to the next and a stab list of twenty.
fn add_dungeon(file: &mut Writer, cell: &Records, landblock: u32, rooms: u32) {
    let original = &cell[&(TOWN | 0x101)];
    let shape = &original[16 + 2 * usize::from(original[12])..];
    let portals = shape[32..].chunks(8).take(original[13].into());
    for index in 0..rooms {
        let (id, x) = (landblock | (0x100 + index), 10.0 * index as f32);
        let number = |index: u32| (0x100 + index.min(rooms - 1)) as u16;
        let seen: Vec<_> = (index.saturating_sub(10)..index + 10).map(number).collect();
        let head = record(id).words(&[0x2, id]).bytes([0, original[13]]);
        let head = head.shorts(&[seen.len() as u16]).bytes(shape[..4].to_vec());
        let sides = portals
            .clone()
            .zip([index.saturating_sub(1), index + 1].into_iter().cycle());
        let with_portal = |all: Packed, (portal, other): (&[u8], u32)| {
            all.bytes(portal[..4].to_vec()).shorts(&[number(other), 0])
        };
        let joined = sides
            .fold(head.at([x, 0.0, 0.0]), with_portal)
            .shorts(&seen);
        let model = FIRST_MODEL + (id >> 16).wrapping_mul(31).wrapping_add(index % 60) % MODELS;
        let statics = [(0x0200_0000 | model, [x + 1.5, 1.5, 0.0])];
        let count = usize::from(index % EMPTY_EVERY != 0);
        file.add(id, &joined.statics(&statics[..count]).0);
    }
}

fn write_cell(cell: &Records) -> Result<()> {
    let mut file = create(CELL)?;
    let places = (0..255_u32).flat_map(|x| (0..255).map(move |y| x << 24 | y << 16));
    for (index, landblock) in (0..).zip(places) {
        let terrain = TERRAINS[if landblock == TOWN {
            0
        } else {
            index as usize % TERRAINS.len()
        }];
        let id = landblock | 0xFFFF;
        file.add(id, &renumbered(id, &cell[&(terrain | 0xFFFF)]));
        if landblock == DUNGEON {
            add_dungeon(&mut file, cell, landblock, LARGEST_DUNGEON as u32);
        } else if landblock == TOWN || index % DUNGEON_EVERY == 1 {
            for (&id, original) in cell.range(TOWN..TOWN | 0xFFFF) {
                let id = landblock | id & 0xFFFF;
                file.add(id, &renumbered(id, original));
            }
        } else if index % DUNGEON_EVERY == 0 {
            add_dungeon(&mut file, cell, landblock, ROOMS);
        }
    }
    file.finish();
    Ok(())
}

/// Writes a walk of ten seconds and its trace, and measures the verdict on that.
fn first_verdict(label: &str, objcell_id: Hex, origin: [f32; 3]) -> Result<()> {
    let quat = Pose::IDENTITY.quat;
    let mover = player(
        Hex(0x0200_0001),
        Position {
            objcell_id,
            origin,
            quat,
        },
    );
    let mut frame = Frame::lasting(0.04);
    frame.root_velocity = Some([0.0, 3.0, 0.0]);
    let scenario = Scenario::new("walk", mover, vec![frame; 250]);
    fs::write("walk.scenario.json", serde_json::to_vec(&scenario)?)?;
    let run = ["run", "walk.scenario.json", "--dat", "game"];
    measure(
        &format!("a trace {label}"),
        &run,
        File::create("walk.trace.jsonl")?.into(),
    )?;
    let trace = fs::read_to_string("walk.trace.jsonl")?;
    fs::write(
        "walk.trace.jsonl",
        trace.replacen(r#""source":"physics""#, r#""source":"build""#, 1),
    )?;
    let diff = ["diff", "walk.trace.jsonl", "--dat", "game"];
    measure(&format!("a verdict {label}"), &diff, Stdio::null())
}

fn main() -> Result<ExitCode> {
    if let Some(status) = support::run_if_child() {
        return Ok(status);
    }
    let folder = tempfile::tempdir()?;
    env::set_current_dir(&folder)?;
    fs::create_dir("game")?;
    let pair = Pair::with_scenery();
    write_cell(&pair.cell)?;
    write_portal(pair)?;
    for name in [PORTAL, CELL] {
        println!(
            "{name}: {} MB",
            fs::metadata(format!("game/{name}"))?.len() / 1_000_000
        );
    }

    first_verdict("in a town", Hex(TOWN | 0x1C), [84.0, 84.0, 95.0])?;
    first_verdict(
        "in a dungeon of 4,213 rooms",
        Hex(DUNGEON | 0x105),
        [50.0, 0.0, 0.1],
    )?;
    let check = ["world", "check", "--dat", "game", "--jobs", "1"];
    measure("world check, on one core", &check, Stdio::inherit())?;
    env::set_current_dir(env!("CARGO_MANIFEST_DIR"))?;
    Ok(ExitCode::SUCCESS)
}
