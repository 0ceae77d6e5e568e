//! Each scenario of `named` shows what it is named after.

use asheron_physics::Transient;
use asheron_physics::glam::Vec3;
use asheron_scenario::State;

use crate::stage;

fn play(name: &str) -> Vec<State> {
    let (mut stage, scenario) = stage(&format!("named/{name}"));
    let step = |frame| {
        stage.play(frame).unwrap();
        stage.state()
    };
    scenario.frames.iter().map(step).collect()
}

fn origins(name: &str) -> Vec<Vec3> {
    let origin = |state: &State| Vec3::from(state.position.origin.unwrap());
    play(name).iter().map(origin).collect()
}

fn cells(name: &str) -> Vec<u32> {
    let cell = |state: &State| state.position.objcell_id.unwrap().0;
    let mut cells: Vec<_> = play(name).iter().map(cell).collect();
    cells.dedup();
    cells
}

fn greatest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::MIN, f32::max)
}

#[test]
fn a_sled_stops_on_9_degrees_and_gains_speed_on_11() {
    let speed = |name| Vec3::from(play(name).last().unwrap().velocity.unwrap()).length();
    assert!(speed("sled-on-09-degrees") < 0.5);
    assert!(speed("sled-on-11-degrees") > 5.0);
}

#[test]
fn lips_are_climbed_up_to_the_last_millimetre() {
    let low = origins("lip-of-4-cm");
    assert!((greatest(low.iter().map(|it| it.z)) - low[2].z - 0.04).abs() < 1e-3);
    let high = origins("lip-1-mm-too-high");
    let top = |is_at: fn(&&Vec3) -> bool| greatest(high.iter().filter(is_at).map(|it| it.z));
    assert!(top(|it| it.x < 85.5) < 120.02);
    assert!(top(|it| it.x > 85.5) > 120.77);
}

#[test]
fn a_narrow_ledge_holds_the_mover_on_both_sides() {
    let origins = origins("narrow-ledge");
    assert!(origins.iter().all(|it| it.z > 123.0));
    for side in [1.0, -1.0] {
        let furthest = greatest(origins.iter().map(|it| (it.x - 84.0) * side));
        assert!((0.1..0.35).contains(&furthest), "{furthest}");
    }
}

#[test]
fn deep_sea_is_a_wall() {
    assert_eq!(cells("deep-sea"), [0xA9B4_0020]);
    let is_stopped = |it: &State| it.has(Transient::WATER_CONTACT | Transient::SLIDING);
    assert!(play("deep-sea")[16..21].iter().all(is_stopped));
}

#[test]
fn a_diagonal_and_a_teleport_lead_to_other_landblocks() {
    assert_eq!(cells("landblock-diagonal"), [0xA9B4_0040, 0xAAB5_0001]);
    let rooms = [0xA9B4_001C, 0x3380_0100, 0x3380_0101, 0x3380_0102];
    assert_eq!(cells("entering-a-dungeon"), rooms);
}
