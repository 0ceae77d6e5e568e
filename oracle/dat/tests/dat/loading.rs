//! A world that is loaded as the player moves.

use asheron_dat::Dat;
use asheron_physics::geometry::Geometry;
use asheron_physics::glam::Vec3;
use asheron_physics::loading::{Loader, Placed, StaticKind};
use asheron_physics::{CellId, Object, Position, State, World};
use asheron_testkit::dat_writer::{Pair, record};

use crate::scenery;

const POST: u32 = 0x0200_2000;
/// It collides as nothing, by its degrade table.
const ORNAMENT: u32 = 0x0100_1023;
const SOLID: u32 = 0x0100_1004;

struct Game {
    loader: Loader,
    world: World,
}

impl Game {
    fn new(dat: Dat) -> Self {
        let (loader, world) = (Loader::new(dat), World::new(&Geometry::default()));
        Game { loader, world }
    }

    fn of(pair: &Pair) -> Self {
        let [portal, cell] = pair.files();
        Game::new(Dat::from_bytes(portal, cell).unwrap())
    }

    fn go(&mut self, cell: u32) -> Vec<Placed> {
        let player = Position::new(CellId(cell), Vec3::splat(96.0));
        self.loader.follow(&mut self.world, player).unwrap();
        self.loader.placed(&self.world)
    }

    /// The X of each object that a cell lists.
    fn order_in(&self, cell: u32) -> Vec<f32> {
        let listed = self.world.objects_in(CellId(cell)).iter();
        listed
            .map(|&it| self.world.object(it).unwrap().position().origin.x)
            .collect()
    }
}

#[test]
fn each_landblock_gets_its_list_and_then_its_scenery_and_the_rooms_come_last() {
    let placed = Game::new(scenery()).go(0xA9B4_0001);
    let mut runs: Vec<_> = placed
        .iter()
        .map(|it| (it.position.cell.0 >> 16, it.kind))
        .collect();
    runs.dedup();
    let expected = [
        (0xA9B4, StaticKind::Outdoors),
        (0xA9B4, StaticKind::Scenery),
        (0xAAB4, StaticKind::Scenery),
        (0xA9B4, StaticKind::Indoors),
    ];
    assert_eq!(runs, expected);
}

#[test]
fn what_is_left_behind_goes_and_comes_back_the_same() {
    let mut game = Game::new(scenery());
    let describe = |placed: Vec<Placed>| {
        Vec::from_iter(placed.iter().map(|it| (it.model, it.position, it.scale)))
    };
    let first = describe(game.go(0xA9B4_0001));
    game.loader.add_setup(&mut game.world, 0x0200_1001).unwrap();
    let spot = Position::new(CellId(0xA9B4_0001), Vec3::new(5.0, 5.0, 90.0));
    let door = game
        .world
        .add_object(&Object::new(7, 0x0200_1001, spot))
        .unwrap();
    let snapshot = game.world.snapshot(door).unwrap();

    // Two landblocks east, only the neighbour is left, and no room.
    assert_eq!(game.go(0xABB4_0001).len(), 63);
    assert_eq!(
        (game.loader.rooms().count(), game.world.objects().count()),
        (0, 64)
    );
    assert!(game.world.object(door).unwrap().is_lost());
    assert!(!game.world.restore(&snapshot));

    game.go(0xDA85_0001);
    assert_eq!(describe(game.go(0xA9B4_0001)), first);
    assert!(game.world.objects_in(spot.cell).contains(&door));
    assert!(game.loader.take_skipped().iter().all(|it| !it.is_damage));
}

#[test]
fn the_order_at_a_border_depends_on_the_route() {
    let mut pair = Pair::with_scenery();
    pair.add_setup(POST, ORNAMENT, Some(1.0), 0);
    pair.add_plain(0x2020_0000, &[(POST, [191.5, 100.0, 0.0])], &[]);
    pair.add_plain(0x2120_0000, &[(POST, [1.5, 100.0, 0.0])], &[]);
    let order_after = |route: &[u32]| {
        let mut game = Game::of(&pair);
        route.iter().for_each(|&cell| drop(game.go(cell)));
        game.order_in(0x2120_0005)
    };
    assert_eq!(order_after(&[0x2120_0005]), [191.5, 1.5]);
    assert_eq!(order_after(&[0x2220_0001, 0x2120_0005]), [1.5, 191.5]);
    // From the west, the first post reaches into a cell that is not there yet, and is listed again.
    assert_eq!(order_after(&[0x1F20_0001, 0x2020_0001]), [191.5, 1.5]);
}

#[test]
fn a_default_animation_poses_the_parts_and_shows_in_the_state() {
    const SWAY: u32 = 0x0300_2000;
    let mut pair = Pair::with_scenery();
    let frames = record(SWAY)
        .words(&[0, 1, 2])
        .at([1.0, 2.0, 3.0])
        .words(&[0]);
    pair.portal.insert(SWAY, frames.at([4.0; 3]).words(&[0]).0);
    pair.add_setup(POST, SOLID, None, SWAY);
    pair.add_plain(0x2020_0000, &[(POST, [50.0; 3])], &[]);
    let mut game = Game::of(&pair);
    assert!(
        game.go(0x2020_0001)[0]
            .state
            .contains(State::HAS_DEFAULT_ANIM)
    );
    let model = game.loader.model(&mut game.world, POST).unwrap();
    assert_eq!(model.parts[0].part.frame.origin, Vec3::new(1.0, 2.0, 3.0));
}

#[test]
fn another_world_is_refused() {
    let mut game = Game::new(scenery());
    game.go(0xA9B4_0001);
    let mut other = World::new(&Geometry::default());
    assert!(game.loader.load(&mut other, &[], &[]).is_err());
}
