//! What else moves in a case: creatures that the server drives, missiles, and a prop that swings.

use asheron_formats::{DOOR_TABLE, MONSTER_TABLE, bundled_table};
use asheron_physics::{Command as Motion, State};
use asheron_scenario::{
    Frame, Hex, InterpretedState, MotionCommand, Object, Pose, Position, Weenie,
};
use glam::{Quat, Vec3};

use super::keys::require_table;
use super::mover::{creature_setup, setup_of_spheres};
use super::plan::{Companion, Plan};
use super::props::WorldBuilder;
use super::site::facing;

const FIRST_SETUP: u32 = 0x0200_F100;
/// No prop has an id from here on.
const FIRST_ID: u32 = 0xC0DE_0000;

/// What an object is told at each of its two times.
type Orders = [Vec<MotionCommand>; 2];

pub(super) fn add(plan: &Plan, builder: &mut WorldBuilder<'_>, frames: &mut [Frame]) {
    let count = plan.has_company.index(48).saturating_sub(44);
    for (order, companion) in (0..).zip(&plan.company[..count]) {
        // The low byte decides whether it is updated before the mover.
        let id = Hex(FIRST_ID + (order << 8) + u32::from(companion.id.byte()));
        let setup = Hex(FIRST_SETUP + order);
        let orders = match companion.kind.index(8) {
            0..4 => companion.creature(id, setup, builder),
            4 | 5 => companion.missile(id, setup, builder),
            _ => companion.door(id, builder),
        };
        let mut frame = 0;
        for (commands, time) in orders.into_iter().flatten().zip(companion.times) {
            frame = (frame + time.index(24)).min(frames.len() - 1);
            (frames[frame].commands).extend(commands.into_iter().map(|it| it.to(id)));
        }
    }
}

fn playing(motion: Motion, speed: f32) -> InterpretedState {
    InterpretedState {
        forward_command: Hex(motion.0),
        forward_speed: speed,
        ..InterpretedState::default()
    }
}

impl Companion {
    /// Ahead of the mover, and as a rule facing it.
    fn place(&self, builder: &WorldBuilder<'_>, further: f32, height: f32) -> Option<Position> {
        let (aside, ahead) = (self.aside.skew(1.5), self.ahead.between(1.5, 5.0) + further);
        let site = builder.site;
        Some(Position {
            quat: facing(site.heading() + 180.0 + self.heading.skew(120.0)),
            ..site.position(Vec3::new(aside, ahead, builder.platform + height), 0.0)?
        })
    }

    fn creature(&self, id: Hex, setup: Hex, builder: &mut WorldBuilder<'_>) -> Option<Orders> {
        let height = builder.site.clearance() * 0.6 + 0.01;
        let state = State::EDGE_SLIDE | State::GRAVITY | State::REPORT_COLLISIONS;
        builder.objects.push(Object {
            weenie: Some(Weenie {
                is_creature: true,
                is_player: self.detail.one_in(4),
                ..Weenie::default()
            }),
            motion_table: Some(MONSTER_TABLE),
            ..Object::new(
                id,
                setup,
                self.place(builder, 0.0, height)?,
                Hex(state.bits()),
            )
        });
        (builder.world.setups).push(creature_setup(self.detail, setup));
        require_table(&mut builder.world, MONSTER_TABLE);
        let gait = self
            .speed
            .pick(&[Motion::WALK_FORWARD, Motion::RUN_FORWARD]);
        let going = playing(gait, self.speed.between(0.6, 2.0));
        let then = match (self.detail.byte() % 5, self.place(builder, -1.0, height)) {
            (0, Some(position)) => MotionCommand::MoveOrTeleport {
                position,
                teleport_timestamp: self.heading.byte().into(),
                contact: true,
            },
            (1, _) => MotionCommand::SetState {
                state: Hex((state | self.heading.pick(&[State::HIDDEN, State::ETHEREAL])).bits()),
            },
            (2, _) => MotionCommand::from_the_server(InterpretedState::default()),
            _ => MotionCommand::from_the_server(InterpretedState {
                turn_command: Hex(Motion::TURN_RIGHT.0),
                turn_speed: self.heading.between(-1.5, 1.5),
                ..going.clone()
            }),
        };
        Some([vec![MotionCommand::from_the_server(going)], vec![then]])
    }

    fn missile(&self, id: Hex, setup: Hex, builder: &mut WorldBuilder<'_>) -> Option<Orders> {
        let position = self.place(builder, 2.0, self.detail.between(0.5, 1.7))?;
        let resting = State::REPORT_COLLISIONS | State::INELASTIC;
        (builder.objects).push(Object::new(id, setup, position, Hex(resting.bits())));
        (builder.world.setups).push(setup_of_spheres(&[[0.0, 0.1]], setup));
        let mut flying = resting | State::MISSILE | State::ALIGNPATH | State::PATHCLIPPED;
        flying.set(State::GRAVITY, self.detail.byte() % 2 == 1);
        let [w, x, y, z] = position.quat;
        let velocity = Quat::from_xyzw(x, y, z, w) * Vec3::Y * self.speed.between(6.0, 30.0);
        let launch = vec![
            MotionCommand::SetState {
                state: Hex(flying.bits()),
            },
            MotionCommand::SetVelocity {
                velocity: ((velocity * 1e3).round() / 1e3).into(),
            },
        ];
        Some([launch, Vec::new()])
    }

    /// Has the first prop that collides by its parts swing about its origin.
    fn door(&self, id: Hex, builder: &mut WorldBuilder<'_>) -> Option<Orders> {
        let world = &mut builder.world;
        let has_parts = |it: &&mut Object| it.state.0 & State::HAS_PHYSICS_BSP.bits() != 0;
        let door = builder.objects.iter_mut().find(has_parts);
        let door = door.filter(|it| it.motion_table.is_none())?;
        let parts = &world
            .setup(door.setup)
            .filter(|it| it.parts.len() <= 16)?
            .parts;
        let mut table = bundled_table(DOOR_TABLE)?.clone();
        for animation in table.animations.values_mut() {
            let step = self.heading.between(90.0, -90.0) / animation.num_frames as f32;
            let poses = |frame: u32| {
                let [w, x, y, z] = facing(step * frame as f32);
                let swing = Quat::from_xyzw(x, y, z, w);
                let swung = |Pose {
                                 origin,
                                 quat: [w, x, y, z],
                             }| {
                    let [x, y, z, w] = (swing * Quat::from_xyzw(x, y, z, w)).to_array();
                    let origin = (swing * Vec3::from(origin)).into();
                    Pose {
                        origin,
                        quat: [w, x, y, z],
                    }
                };
                parts.iter().map(|part| swung(part.frame)).collect()
            };
            animation.part_frames = Some((0..animation.num_frames).map(poses).collect());
        }
        world.motion_tables.push(table);
        (door.id, door.motion_table) = (id, Some(DOOR_TABLE));
        door.state.0 &= !(State::STATIC | State::GRAVITY).bits();
        let order = |motion, ethereal: bool| {
            let swing =
                MotionCommand::from_the_server(playing(motion, self.speed.between(1.0, 3.0)));
            let ethereal = ethereal && self.detail.one_in(2);
            vec![swing, MotionCommand::SetEthereal { ethereal }]
        };
        Some([order(Motion::ON, true), order(Motion::OFF, false)])
    }
}
