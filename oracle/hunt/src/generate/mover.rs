//! Who moves: mostly a player, and sometimes a creature, a sled, a missile or a thrown thing.

use asheron_physics::{State, Transient};
use asheron_scenario::{CylSphere, Hex, Mover, Position, Setup, Sphere, Weenie};

use super::plan::{Body, Parameter};

const MOVER_SETUP: Hex = Hex(0x0200_F000);

pub(super) fn empty_setup(id: Hex) -> Setup {
    Setup {
        id,
        parts: Vec::new(),
        spheres: Vec::new(),
        cylspheres: Vec::new(),
        sorting_sphere: Sphere::default(),
        height: 0.0,
        radius: 0.0,
        step_up_height: 0.0,
        step_down_height: 0.0,
        allow_free_heading: false,
    }
}

pub(super) const HUMAN_RADIUS: f32 = 0.48;
/// Each sphere's height and radius.
pub(super) const HUMAN: &[[f32; 2]] = &[[0.475, HUMAN_RADIUS], [1.35, HUMAN_RADIUS]];
/// So small that half a step down takes it through a floor.
pub(super) const MITE: &[[f32; 2]] = &[[0.1, 0.1], [0.25, 0.1]];

pub(super) fn creature_setup(shape: Parameter, id: Hex) -> Setup {
    let others: [&[[f32; 2]]; 3] = [&[[0.45, 0.45], [1.1, 0.42]], &[[0.55, 0.55]], &[[0.2, 0.2]]];
    let [stocky, round, small] = others;
    let shapes = [HUMAN, HUMAN, HUMAN, HUMAN, HUMAN, stocky, round, small];
    setup_of_spheres(shape.pick(&shapes), id)
}

pub(super) fn setup_of_spheres(spheres: &[[f32; 2]], id: Hex) -> Setup {
    let sphere = |[z, radius]: [f32; 2]| Sphere {
        center: [0.0, 0.0, z],
        radius,
    };
    let height = spheres.last().map_or(0.0, |[z, radius]| z + radius);
    Setup {
        spheres: spheres.iter().copied().map(sphere).collect(),
        sorting_sphere: sphere([height / 2.0, height * 0.625]),
        height,
        radius: spheres.first().map_or(0.0, |[_, radius]| *radius),
        step_up_height: 0.6,
        step_down_height: 1.5,
        ..empty_setup(id)
    }
}

/// One that can also follow the server's corrections.
pub(super) fn player(setup: Hex, position: Position) -> Mover {
    let mut mover = asheron_engine::player(setup, position);
    (mover.max_speed, mover.adjusted_max_speed) = (4.0, 4.0);
    mover
}

impl Body {
    pub fn is_a_mite(&self) -> bool {
        self.shape.one_in(32)
    }

    pub fn setup(&self) -> Setup {
        let mut setup = match self.is_a_mite() {
            true => setup_of_spheres(MITE, MOVER_SETUP),
            false => creature_setup(self.shape, MOVER_SETUP),
        };
        setup.allow_free_heading = self.habits.byte() % 4 == 3;
        match self.habits.index(32) {
            28 => setup.spheres.clear(),
            29 => setup.cylspheres.push(CylSphere {
                low_pt: [0.0; 3],
                height: setup.height,
                radius: setup.radius,
            }),
            30 | 31 => (setup.step_up_height, setup.step_down_height) = (0.3, 0.3),
            _ => {}
        }
        setup
    }

    pub fn mover(&self, position: Position) -> Mover {
        let mut mover = player(MOVER_SETUP, position);
        mover.scale = self.scale.pick(&[1.0, 1.0, 1.0, 1.0, 1.0, 0.7, 1.1]);
        mover.elasticity = self.bounce.pick(&[0.05, 0.05, 0.05, 0.0, 0.1]);
        let mut state = State::from_bits_retain(mover.state.0);
        let mut weenie = mover.weenie.unwrap_or_default();
        match self.role.index(25) {
            14 | 15 => state.remove(State::EDGE_SLIDE),
            16 | 17 => state.insert(State::SLEDDING),
            18 => {
                (weenie.is_pk, weenie.is_pk_lite) = (true, self.habits.one_in(2));
                weenie.is_impenetrable = self.habits.one_in(4);
            }
            19 => weenie.is_player = false,
            20 => mover.leave_ground_velocity = Some([0.0, 2.0, 0.0]),
            21 => state.insert(self.bounce.pick(&[State::ETHEREAL, State::INELASTIC])),
            thing @ (22 | 23) => {
                (weenie, mover.has_movement_manager) = (Weenie::default(), false);
                state.remove(State::EDGE_SLIDE);
                state.set(State::GRAVITY, !self.habits.one_in(3));
                state.set(
                    State::MISSILE | State::ALIGNPATH | State::PATHCLIPPED,
                    thing == 23,
                );
                mover.omega[self.bounce.pick(&[2, 2, 0, 1])] = self.habits.skew(3.0);
            }
            // Just out of a portal: it turns solid once nothing overlaps it.
            24 => {
                state.insert(State::ETHEREAL);
                mover.transient_state.0 |= Transient::CHECK_ETHEREAL.bits();
            }
            _ => {}
        }
        (mover.state, mover.weenie) = (Hex(state.bits()), Some(weenie));
        mover
    }
}
