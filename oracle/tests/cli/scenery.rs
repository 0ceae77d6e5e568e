//! Loading landblocks as retail does, on files that have the real ones' oddities.

use std::fs;

use asheron_dat::Dat;
use asheron_engine::player;
use asheron_formats::{HUMAN_TABLE, Library, Source, WorldLoader, bundled_table, parse_json};
use asheron_scenario::{Frame, Hex, Pose, Position, Scenario, WorldFile};
use serde_json::{Value, json};

use crate::support::dat::{CELL, PORTAL, with_scenery};
use crate::support::dat_writer::Pair;
use crate::support::*;

const POST: u32 = 0x0200_2000;
const TREE: Hex = Hex(0x0200_1001);

fn with_game() -> Sandbox {
    let sandbox = Sandbox::new();
    for name in [PORTAL, CELL] {
        sandbox.write(&format!("game/{name}"), with_scenery(name));
    }
    sandbox
}

fn with_pair(pair: &Pair) -> Sandbox {
    let sandbox = Sandbox::new();
    pair.write(&sandbox, "game");
    sandbox
}

impl Sandbox {
    fn on_game(&self, arguments: &[&str]) -> Run {
        self.oracle(&[arguments, &["--dat", "game"]].concat())
    }

    fn listing(&self, landblock: &str) -> Value {
        let run = self.on_game(&["world", "list", landblock, "--format", "json"]);
        serde_json::from_str(&run.expect(0, &[]).stdout).unwrap()
    }

    fn export(&self, landblock: &str) -> WorldFile {
        let run = self.on_game(&["world", "export", landblock, "--setup", "0x02000001"]);
        parse_json(&run.expect(0, &[]).stdout).unwrap()
    }

    /// Writes a scenario with no world, in which the player walks north for 5 m.
    fn write_walk(&self, objcell_id: Hex, origin: [f32; 3]) {
        let quat = Pose::IDENTITY.quat;
        let mover = player(
            Hex(0x0200_0001),
            Position {
                objcell_id,
                origin,
                quat,
            },
        );
        let mut frame = Frame::lasting(0.05);
        frame.root_velocity = Some([0.0, 3.0, 0.0]);
        let scenario = Scenario::new("walk", mover, vec![frame; 50]);
        self.write("walk.scenario.json", serde_json::to_vec(&scenario).unwrap());
    }

    /// Writes the trace of that walk by a faithful build whose loader made this world.
    fn play_in(&self, world: &WorldFile) -> String {
        self.write("theirs.world.json", serde_json::to_vec(world).unwrap());
        let run = self.oracle(&["run", "walk.scenario.json", "--world", "theirs.world.json"]);
        let mut trace = parse_lines(&run.expect(0, &[]).stdout);
        trace[0]["source"] = json!("build");
        self.write("walk.trace.jsonl", join_lines(&trace));
        trace.last().unwrap()["state"]["m_position"].to_string()
    }

    fn judge(&self) -> Run {
        self.on_game(&["diff", "walk.trace.jsonl"])
    }

    /// A walk into the first scattered tree of A9B4, and the world without that tree.
    fn walk_into_a_tree(&self) -> (WorldFile, WorldFile, Position) {
        let world = self.export("A9B4");
        let index = world
            .objects
            .iter()
            .position(|it| it.scenery && it.setup == TREE);
        let mut felled = world.clone();
        let tree = felled.objects.remove(index.unwrap()).position;
        let [x, y, z] = tree.origin;
        self.write_walk(tree.objcell_id, [x + 0.1, y - 2.5, z + 0.5]);
        (world, felled, tree)
    }
}

/// With every number as the bits of its `f32`, so that the sign of a zero counts.
fn bits(value: &Value) -> Value {
    match value {
        Value::Number(it) => json!((it.as_f64().unwrap() as f32).to_bits()),
        Value::Array(all) => all.iter().map(bits).collect(),
        Value::Object(all) => all.iter().map(|(key, it)| (key, bits(it))).collect(),
        other => other.clone(),
    }
}

#[test]
fn every_landblock_is_listed_bit_for_bit() {
    let sandbox = with_game();
    let listed = fs::read_to_string(workspace().join("corpus/scenery/listed.jsonl"));
    let mut listed = parse_lines(&listed.unwrap());
    let mut scattered = 0;
    for placed in parse_lines(&String::from_utf8(with_scenery("placed.jsonl")).unwrap()) {
        let id = &placed["id"];
        let empty = json!({"id": id, "buildings": [], "cells": [], "outdoors": [], "indoors": []});
        let lists = listed.extract_if(.., |it| it["id"] == *id).next();
        let mut expected = lists.unwrap_or(empty);
        expected["scenery"] = placed["objects"].clone();
        scattered += placed["objects"].as_array().unwrap().len();
        assert_eq!(
            bits(&sandbox.listing(id.as_str().unwrap())),
            bits(&expected),
            "{id}"
        );
    }
    assert_eq!((scattered, listed.len()), (1074, 0));
    let line = "0xA9B40019 [84 7.1 94] 1 0 0 0";
    (sandbox.on_game(&["world", "list", line])).expect(0, &["Buildings: 3", "Scenery: 79"]);
    (sandbox.on_game(&["world", "list", "1234"])).expect(2, &["0x12340000 is not in --dat"]);
}

#[test]
fn a_world_has_the_rooms_beyond_the_count_and_the_solids_of_degrade_tables() {
    let sandbox = with_game();
    let rooms = sandbox.export("C6E1").cells;
    assert!(
        rooms
            .iter()
            .map(|it| it.id.0 & 0xFFFF)
            .eq([0x100, 0x101, 0x107])
    );
    assert!(sandbox.export("9722").setup(Hex(0x0200_1013)).is_none());

    let world = sandbox.export("DA85");
    let is_solid = |id| {
        world
            .gfxobj(Hex(id))
            .is_some_and(|it| it.physics_bsp.is_some())
    };
    let ids = [
        0x0100_1020,
        0x0100_1023,
        0x0100_1024,
        0x0100_1025,
        0x0100_1026,
    ];
    assert_eq!(ids.map(is_solid), [true, false, true, false, true]);
    let billboards = world.drawn.iter().filter(|it| it.always_2d);
    assert!(billboards.map(|it| it.gfxobj.0).eq([0x0100_1026]));
}

#[test]
#[ignore = "slow: blame in a wood"]
fn a_build_that_lacks_a_tree_is_told_which() {
    let sandbox = with_game();
    let (world, felled, tree) = sandbox.walk_into_a_tree();
    let stopped = sandbox.play_in(&world);
    sandbox.judge().expect(0, &[]);
    assert_ne!(sandbox.play_in(&felled), stopped);
    let [x, y, _] = tree.origin;
    let place = format!("[{x:.2}, {y:.2},");
    sandbox
        .judge()
        .expect(1, &["CLandBlock::get_land_scenes", &place]);

    let cells = |build| sandbox.on_game(&["adapter", "cells", &serve(build), "A9B4"]);
    cells("--dat game").expect(0, &[]);
    let line = format!("{TREE} at {} {x:.2} {y:.2}", tree.objcell_id);
    cells("--world theirs.world.json").expect(1, &[&line, "scenery", "get_land_scenes"]);
    let mut planted = world.clone();
    planted.objects.push(world.objects[0]);
    planted.objects.last_mut().unwrap().position.origin[2] += 5.0;
    sandbox.play_in(&planted);
    cells("--world theirs.world.json")
        .expect(1, &["which retail does not make", "1 object that retail"]);
}

fn serve(options: &str) -> String {
    format!("\"{ORACLE}\" serve {options}")
}

#[test]
fn scenery_grows_and_its_parts_stay_where_they_were() {
    let sandbox = with_game();
    let world = sandbox.export("A9B4");
    let is_it = |it: &&asheron_scenario::Object| it.scenery && it.setup == Hex(0x0200_1004);
    let rock = *world.objects.iter().find(is_it).unwrap();
    let ends = [(true, 1.0), (false, 1.0), (true, 2.0)].map(|(scenery, offsets)| {
        let mut world = world.clone();
        world.objects = vec![rock];
        (world.objects[0].scale, world.objects[0].scenery) = (2.0, scenery);
        let setup = world
            .setups
            .iter_mut()
            .find(|it| it.id == rock.setup)
            .unwrap();
        for part in &mut setup.parts {
            part.frame.origin = part.frame.origin.map(|it| it * offsets);
        }
        let [x, y, z] = rock.position.origin;
        sandbox.write_walk(rock.position.objcell_id, [x, y - 6.0, z + 0.5]);
        sandbox.play_in(&world)
    });
    assert_ne!(ends[0], ends[1]);
    assert_eq!(ends[1], ends[2]);
}

#[test]
fn only_an_order_that_retail_may_have_is_let_pass() {
    // Two posts side by side: on either side of a border, and then both well inside.
    for (west, east, status) in [(191.5, 1.25, 0), (192.0 + 9.5, 11.25, 1)] {
        let mut pair = Pair::with_scenery();
        pair.add_setup(POST, 0x0100_1023, Some(1.0), 0);
        let mut posts = [vec![], vec![(POST, [east, 100.0, 0.0])]];
        posts[usize::from(west > 192.0)].insert(0, (POST, [west % 192.0, 100.0, 0.0]));
        pair.add_plain(0x2020_0000, &posts[0], &[]);
        pair.add_plain(0x2120_0000, &posts[1], &[]);
        let sandbox = with_pair(&pair);
        let mut world = sandbox.export("2120");
        let ground = world.landblocks[0].heights[0];
        sandbox.write_walk(Hex(0x2120_0005), [east - 0.85, 97.0, ground]);
        let in_our_order = sandbox.play_in(&world);
        let ours = sandbox.read("walk.trace.jsonl");
        world.objects.reverse();
        let in_the_other = sandbox.play_in(&world);
        assert!(in_our_order != in_the_other || ours != sandbox.read("walk.trace.jsonl"));
        (sandbox.on_game(&["diff", "walk.trace.jsonl", "--no-blame"])).expect(status, &[]);
    }
}

#[test]
fn a_house_bars_the_player_and_only_the_server_knows_better() {
    let mut pair = Pair::with_scenery();
    pair.add_plain(0x2020_0000, &[], &[[0x2020_0002, 0x7202_0001]]);
    let sandbox = with_pair(&pair);
    let mut world = sandbox.export("2020");
    sandbox.write_walk(
        Hex(0x2020_0001),
        [12.0, 21.0, world.landblocks[0].heights[0]],
    );
    assert!(sandbox.play_in(&world).contains("0x20200001"));
    sandbox.judge().expect(0, &[]);

    world.restrictions.clear();
    assert!(sandbox.play_in(&world).contains("0x20200002"));
    assert!(
        sandbox
            .judge()
            .expect(2, &[])
            .stdout
            .contains("only the server knows")
    );
    let open = json!({"restrictions": [{"cell": "0x20200002", "house": "0x00000000"}]});
    sandbox.write("open.json", open.to_string());
    (sandbox.on_game(&["diff", "walk.trace.jsonl", "--world", "open.json"])).expect(0, &[]);
}

#[test]
fn a_damaged_record_costs_its_own_objects_and_accuses_nobody() {
    let sandbox = with_game();
    let (world, ..) = sandbox.walk_into_a_tree();
    sandbox.play_in(&world);
    let mut whole = sandbox.listing("A9B4")["scenery"].take();
    let mut pair = Pair::with_scenery();
    pair.portal.get_mut(&TREE.0).unwrap().truncate(20);
    pair.cell.get_mut(&0xAAB4_FFFF).unwrap().truncate(20);
    pair.write(&sandbox, "game");

    whole
        .as_array_mut()
        .unwrap()
        .retain(|it| it["setup"] != TREE.to_string());
    assert_eq!(sandbox.listing("A9B4")["scenery"], whole);
    let text = sandbox.judge().expect(2, &[]).stdout;
    assert!(
        text.contains(PORTAL) && text.contains("record 0x02001001"),
        "{text}"
    );
    (sandbox.on_game(&["world", "list", "AAB4"])).expect(2, &[CELL, "record 0xAAB4FFFF"]);
    let faults = ["✗ object 0x02001001", "✗ landblock AAB4", "2 faults"];
    sandbox.on_game(&["world", "check"]).expect(1, &faults);
}

#[test]
fn check_lists_what_the_client_too_goes_without() {
    let run = with_game().on_game(&["world", "check", "--format", "json"]);
    let survey: Value = serde_json::from_str(&run.expect(0, &[]).stdout).unwrap();
    assert_eq!(
        (&survey["landblocks"], &survey["scenery"]),
        (&json!(84), &json!(1074))
    );
    let troubles = survey["troubles"].as_array().unwrap();
    for setup in [
        "0x02001011",
        "0x02001012",
        "0x02001013",
        "0x020010EE",
        "0x010010EE",
        "0x01001025",
    ] {
        assert!(troubles.iter().any(|it| it["setup"] == setup), "{setup}");
    }
}

#[test]
fn a_tree_of_194_levels_passes_through_export_the_protocol_hunt_and_shrink() {
    let sandbox = with_game();
    for _ in 0..2 {
        (sandbox.on_game(&["world", "export", "6BF0", "-o", "deep.world.json"])).expect(0, &[]);
    }
    let again = sandbox.oracle(&["world", "export", "--world", "deep.world.json"]);
    assert_eq!(again.expect(0, &[]).stdout, sandbox.read("deep.world.json"));

    let (live, spot) = (serve(""), "0x6BF0001C [84 79 127] 1 0 0 0");
    let hunt = [
        "hunt",
        "divergence",
        "--live",
        &live,
        "--cases",
        "4",
        "-j",
        "1",
    ];
    sandbox
        .on_game(&[&hunt[..], &["--at", spot]].concat())
        .expect(0, &[]);

    let mut world = sandbox.export("6BF0");
    sandbox.write_walk(Hex(0x6BF0_001C), [84.2, 79.0, 127.0]);
    world.objects.retain(|it| it.setup != Hex(0x0100_1030));
    sandbox.play_in(&world);
    (sandbox.on_game(&["shrink", "walk.trace.jsonl", "-o", "small"])).expect(1, &[]);
    sandbox
        .oracle(&["diff", "small", "--no-blame"])
        .expect(1, &[]);
}

/// The files hold the bundled table under its own id.
#[test]
fn keys_play_the_motion_table_of_the_games_files() {
    let sandbox = with_game();
    let place = sandbox.export("A9B4").objects[0].position;
    let mut mover = player(Hex(0x0200_0001), place);
    mover.motion_table = Some(HUMAN_TABLE);
    let scenario = Scenario::new("walk", mover, vec![Frame::lasting(0.05)]);
    sandbox.write("walk.scenario.json", serde_json::to_vec(&scenario).unwrap());
    let loader = WorldLoader::new(&[], Some(Dat::open(&sandbox.path("game")).unwrap())).unwrap();
    let source = Source::Disk(sandbox.path("walk.scenario.json"));
    let case = Library::default()
        .with_loader(loader)
        .load(&source)
        .unwrap();
    let (read, mut given) = (
        &case.world.file.motion_tables,
        bundled_table(HUMAN_TABLE).unwrap().clone(),
    );
    (given.name, given.about) = ("game-0x09F00001".to_owned(), String::new());
    // No entry of the table plays this one, so nothing leads to it.
    given.animations.remove(&Hex(0x03F0_012A));
    assert_eq!(read, &[given]);
}
