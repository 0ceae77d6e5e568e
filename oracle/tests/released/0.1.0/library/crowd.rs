//! Takes a running jump into a crowd of monsters, and hears what the physics tells the game.

use std::error::Error;
use std::sync::mpsc;

use asheron_physics::geometry::{Geometry, Landblock, Setup};
use asheron_physics::glam::Vec3;
use asheron_physics::{
    CellId, Command, Keys, Object, Position, Report, Weenie, WeenieFlags, World, formulas,
};

const LANDBLOCK: CellId = CellId(0xA9B4_0000);
const GROUND: f32 = 20.0;
const HUMAN: u32 = 0x0200_0001;

/// The game's side of the player.
#[derive(Debug)]
struct Character {
    load: f32,
    run_skill: i32,
    jump_skill: i32,
}

impl Weenie for Character {
    fn is_player(&self) -> bool {
        true
    }

    fn is_creature(&self) -> bool {
        true
    }

    fn run_rate(&self) -> Option<f32> {
        Some(formulas::get_run_rate(self.load, self.run_skill, 1.0) as f32)
    }

    fn jump_velocity(&self, extent: f32) -> Option<f32> {
        let height = formulas::get_jump_height(self.load, self.jump_skill, extent, 1.0);
        Some((height * 19.6).sqrt() as f32)
    }
}

fn on_the_ground(x: f32, y: f32) -> Position {
    Position::outdoors(LANDBLOCK, Vec3::new(x, y, GROUND)).expect("the spot is on the map")
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let mut geometry = Geometry::builder();
    geometry.add_landblock(LANDBLOCK, &Landblock::level(GROUND))?;
    geometry.add_setup(HUMAN, &Setup::human())?;
    let mut world = World::new(&geometry.build());

    let mut crowd = Vec::new();
    for (id, x) in (0x8000_0001..).zip([10.2, 11.4, 12.6, 13.8]) {
        let monster = Object::creature(id, HUMAN, on_the_ground(x, 16.0), WeenieFlags::CREATURE);
        crowd.push(world.enter_world(&monster)?);
    }
    let character = Character {
        load: 0.5,
        run_skill: 100,
        jump_skill: 100,
    };
    let start = on_the_ground(12.0, 12.0);
    let player = world.enter_world(&Object::creature(0x5000_0001, HUMAN, start, character))?;
    world.set_player(Some(player));

    let (sender, heard) = mpsc::channel();
    world.set_reports(move |object, report| {
        if object == player {
            sender.send(report).expect("the game is listening");
        }
    });

    let mut keys = Keys::default();
    keys.forward = Command::WALK_FORWARD.into();
    keys.run = true;
    let mut jumper = world.object_mut(player).expect("it was not removed");
    jumper.set_keys(keys);
    jumper.jump(0.5)?;
    drop(jumper);

    for frame in 1..=50 {
        world.set_time(f64::from(frame) * 0.04);
        world.use_time(&mut ())?;
    }

    let reports: Vec<Report> = heard.try_iter().collect();
    println!("{reports:#?}");
    let hit_a_monster =
        |report: &Report| matches!(report, Report::Object { other, .. } if crowd.contains(other));
    assert_eq!(reports.first(), Some(&Report::LeaveGround));
    assert!(reports.iter().any(hit_a_monster));
    assert!(reports.contains(&Report::HitGround));

    let player = world.object(player).expect("it was not removed");
    assert!(player.is_on_ground() && player.position().origin.y < 16.0);
    for monster in crowd {
        let monster = world.object(monster).expect("it was not removed");
        assert_eq!(monster.position().origin.y, 16.0, "nobody is shoved aside");
    }
    Ok(())
}
