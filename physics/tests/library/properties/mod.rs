//! What retail guarantees, whatever the game does.

mod actions;

use std::sync::LazyLock;

use asheron_physics::geometry::{Building, BuildingPortal, Geometry, Landblock};
use asheron_physics::glam::Vec3;
use asheron_physics::{Frame, Handle, Object, Transient, Weenie, World, formulas};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use self::actions::{Action, action};
use crate::support::*;

#[derive(Debug)]
struct Jumper;

impl Weenie for Jumper {
    fn is_creature(&self) -> bool {
        true
    }

    fn jump_velocity(&self, extent: f32) -> Option<f32> {
        Some(9.0 * extent)
    }
}

/// A building on the edge of a hill and of a pond.
static YARD: LazyLock<Geometry> = LazyLock::new(|| {
    let mut door = BuildingPortal::default();
    door.other_cell = SOUTH_ROOM;
    door.other_portal = Some(0);
    let mut building = Building::default();
    building.gfxobj = MASONRY;
    building.frame = Frame::at(Vec3::new(98.0, 100.0, GROUND));
    building.portals = vec![door];
    let mut landblock = Landblock::level(GROUND);
    landblock.heights[9 * 3 + 4] = GROUND + 30.0;
    landblock.terrain[9 * 4 + 3] = 16 << 2;
    landblock.buildings = vec![building];
    let mut builder = shapes();
    builder.add_landblock(FIELD, &landblock).unwrap();
    with_rooms(builder, corridor())
});

fn yard(setup: u32) -> (World, Handle) {
    let mut world = World::new(&YARD);
    for object in [
        Object::scenery(POST, at(102.0, 95.0)),
        Object::scenery(WALL, above(100.0, 93.0, -3.7).facing(30.0)),
        Object::new(2, WALL, at(104.0, 97.0).facing(80.0)),
        monster(3, at(99.0, 98.0)),
    ] {
        world.add_object(&object).unwrap();
    }
    let mover = Object::creature(1, setup, at(100.0, 96.5), Jumper);
    let mover = world.enter_world(&mover).unwrap();
    world.set_player(Some(mover));
    (world, mover)
}

/// Every state, and the lists of the cell that it is in. As text, so that the sign of zero counts.
fn play(world: &mut World, mover: Handle, actions: &[Action]) -> Vec<String> {
    let step = |action: &Action| {
        action.apply(world, mover);
        let state = state(world, mover);
        format!("{state:?} {:?}", world.objects_in(state.position.cell))
    };
    actions.iter().map(step).collect()
}

fn is_unit_or_zero(normal: Vec3) -> bool {
    normal == Vec3::ZERO || (normal.length() - 1.0).abs() < 1e-5
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(11_4186),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn normals_have_unit_or_zero_length(setup in HUMAN..=BALL, actions in vec(action(false), 30)) {
        let (mut world, mover) = yard(setup);
        for action in actions {
            action.apply(&mut world, mover);
            let state = state(&world, mover);
            prop_assert!(is_unit_or_zero(state.contact_plane.normal), "{state:?}");
            prop_assert!(is_unit_or_zero(state.sliding_normal), "{state:?}");
            prop_assert_eq!(state.sliding_normal.z, 0.0);
            if state.transient_state.contains(Transient::ON_WALKABLE) {
                prop_assert!(state.contact_plane.normal.z >= 0.664_174_14);
            }
        }
    }

    /// The clamp comes before gravity, which adds at most 9.8 × 0.2 m/s in a tick.
    #[test]
    fn speed_is_clamped(setup in HUMAN..=BALL, actions in vec(action(false), 30)) {
        let (mut world, mover) = yard(setup);
        for action in actions {
            action.apply(&mut world, mover);
            let most = if matches!(action, Action::Push(_)) { 50.0 } else { 51.96 };
            prop_assert!(state(&world, mover).velocity.length() <= most + 1e-3);
        }
    }

    #[test]
    fn the_same_input_gives_the_same_bits(setup in HUMAN..=BALL, actions in vec(action(false), 20)) {
        let [one, other] = [(); 2].map(|()| {
            let (mut world, mover) = yard(setup);
            play(&mut world, mover, &actions)
        });
        prop_assert_eq!(one, other);
    }

    #[test]
    fn a_snapshot_replays_the_same_bits_in_any_world_made_alike(
        setup in HUMAN..=BALL,
        before in vec(action(false), 10),
        after in vec(action(false), 10),
    ) {
        let (mut world, mover) = yard(setup);
        play(&mut world, mover, &before);
        let snapshot = world.snapshot(mover).unwrap();
        let first = play(&mut world, mover, &after);
        for mut world in [world, yard(setup).0] {
            prop_assert!(world.restore(&snapshot));
            prop_assert_eq!(&play(&mut world, mover, &after), &first);
        }
    }

    /// Nothing panics, and afterwards the mover can still be taken out of every list.
    #[test]
    fn wild_input_is_survived(setup in HUMAN..=WALL, actions in vec(action(true), 40)) {
        let (mut world, mover) = yard(setup);
        play(&mut world, mover, &actions);
        prop_assert!(world.remove_object(mover));
        for number in (1..=0x40).chain(0x100..=0x101) {
            let cell = asheron_physics::CellId(FIELD.0 | number);
            prop_assert!(!world.objects_in(cell).contains(&mover));
        }
    }

    #[test]
    #[cfg(feature = "probe")]
    fn shortcuts_change_no_bit_however_wild_the_input(setup in HUMAN..=WALL, actions in vec(action(true), 100)) {
        let states = || {
            let (mut world, mover) = yard(setup);
            (play(&mut world, mover, &actions), world.take_missing_cells())
        };
        prop_assert_eq!(asheron_physics::with_shortcuts(states), states());
    }

    #[test]
    fn the_formulas_keep_their_bounds(strength: i32, burden: i32, skill in 0..i32::MAX, power in -1.0..2.0_f32) {
        let load = formulas::load(formulas::encumbrance_capacity(strength, burden), burden) as f32;
        let run_rate = formulas::get_run_rate(load, skill, 1.0);
        prop_assert!((1.0..3.75).contains(&run_rate) || skill == 800);
        prop_assert!((0.349..=22.251).contains(&formulas::get_jump_height(load, skill, power, 1.0)));
    }
}
