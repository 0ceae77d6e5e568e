//! Places to start from in a world that has no mover.

use asheron_engine::replay::Replay;
use asheron_formats::{CELL_METRES, Case, Error, Result, World, is_within};
use asheron_physics::Transient;
use asheron_results::Patch;
use asheron_scenario::{Cell, Frame, Hex, Landblock, Object, Position, Scenario, State, WorldFile};
use glam::{Quat, Vec2, Vec3};

use super::mover::{HUMAN, player, setup_of_spheres};
use super::site::facing;

const MOST_STARTS: usize = 512;
const PLAYER_SETUP: Hex = Hex(0x02FF_F000);
const HEADINGS: [f32; 4] = [0.0, 90.0, 180.0, 270.0];
/// Two seconds, in which a player falls 19 m.
const FALLING_FRAMES: usize = 20;

/// A player standing before each object, in each room, and here and there on the terrain: in
/// `places`, or with none anywhere.
pub fn starts(mut file: WorldFile, places: &[Hex]) -> Result<Vec<Case>> {
    let by_objects = file.objects.iter().flat_map(before);
    let in_rooms = file.cells.iter().flat_map(inside);
    let outdoors = file.landblocks.iter().flat_map(upon);
    let mut spots: Vec<_> = by_objects.chain(in_rooms).chain(outdoors).collect();
    let is_wanted = |cell: Hex| places.iter().any(|&place| is_within(cell, place));
    spots.retain(|spot| places.is_empty() || is_wanted(spot.objcell_id));
    fastrand::Rng::with_seed(0).shuffle(&mut spots);
    spots.truncate(4 * MOST_STARTS);

    file.setups.retain(|setup| setup.id != PLAYER_SETUP);
    file.setups.push(setup_of_spheres(HUMAN, PLAYER_SETUP));
    let world = World::new(file)?;
    let standing = |spot| {
        let scenario = Scenario::new("start", player(PLAYER_SETUP, spot), Vec::new());
        let mut case = Case::new(scenario, world.clone());
        case.scenario.mover.position = land(Replay::borrowing(&case, &Patch::RETAIL).ok()?)?;
        Some(case)
    };
    let cases = spots.into_iter().filter_map(standing);
    let cases: Vec<_> = cases.take(MOST_STARTS).collect();
    if cases.is_empty() {
        return Err(Error::new(
            "found nowhere in the world for a player to stand: give a scenario with a mover",
        ));
    }
    Ok(cases)
}

fn land(mut replay: Replay) -> Option<Position> {
    let tick = Frame::lasting(0.1);
    for _ in 0..FALLING_FRAMES {
        replay.play(&tick).ok()?;
    }
    let flags = Transient::from_bits_retain(replay.state().transient_state?.0);
    position_of(&replay.state()).filter(|_| flags.contains(Transient::ON_WALKABLE))
}

pub(super) fn position_of(state: &State) -> Option<Position> {
    let position = state.position;
    Some(Position {
        objcell_id: position.objcell_id.filter(|cell| cell.0 != 0)?,
        origin: position.origin?,
        quat: position.quat?,
    })
}

fn spot(objcell_id: Hex, origin: Vec3, heading: f32) -> Position {
    Position {
        objcell_id,
        origin: origin.into(),
        quat: facing(heading),
    }
}

fn before(object: &Object) -> [Position; 4] {
    HEADINGS.map(|heading| {
        let back = Quat::from_rotation_z(-heading.to_radians()) * Vec3::new(0.0, -2.5, 0.5);
        let origin = Vec3::from(object.position.origin) + back;
        spot(object.position.objcell_id, origin, heading)
    })
}

fn inside(cell: &Cell) -> [Position; 4] {
    let vertices = cell.vertices.iter().copied().map(Vec3::from);
    let middle = vertices.sum::<Vec3>() / cell.vertices.len().max(1) as f32;
    let [w, x, y, z] = cell.frame.quat;
    let middle = Vec3::from(cell.frame.origin) + Quat::from_xyzw(x, y, z, w).normalize() * middle;
    HEADINGS.map(|heading| spot(cell.id, middle - Vec3::Z * 0.9, heading))
}

/// Beside every other vertex of the grid, where slopes meet.
fn upon(block: &Landblock) -> impl Iterator<Item = Position> {
    let corners = (1..8)
        .step_by(2)
        .flat_map(|x| (1..8).step_by(2).map(move |y| (x, y)));
    corners
        .zip(HEADINGS.into_iter().cycle())
        .map(|((x, y), heading): ((usize, usize), f32)| {
            let cell = Hex(block.id.0 & 0xFFFF_0000 | (x * 8 + y + 1) as u32);
            let at = Vec2::new(x as f32, y as f32) * CELL_METRES + 1.0;
            spot(cell, at.extend(block.heights[x * 9 + y] + 4.0), heading)
        })
}
