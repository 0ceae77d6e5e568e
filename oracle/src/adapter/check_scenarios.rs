//! Bundled scenarios in the order in which to get them working: each needs one thing more.

pub(super) struct CheckScenario {
    pub title: &'static str,
    pub scenario: &'static str,
    /// What an adapter most often gets wrong here.
    pub hint: &'static str,
}

/// How many of the first one's frames are well above the ground.
pub(super) const FLIGHT_FRAMES: usize = 20;

pub(super) const SCENARIOS: &[CheckScenario] = &[
    // It needs no geometry, so it also serves to try the protocol.
    CheckScenario {
        title: "flight",
        scenario: "fall-01",
        hint: "the clock and update_time start at 0, and the mover is active. Call update_object for every frame, \
           however short, after adding dt to the clock",
    },
    CheckScenario {
        title: "landing",
        scenario: "fall-01",
        hint: "a landblock's heights are in metres, at index 9x + y. The mover's spheres are those of its setup",
    },
    CheckScenario {
        title: "a jump",
        scenario: "jump-01",
        hint: "set_velocity is in world space, and runs before the clock advances",
    },
    CheckScenario {
        title: "walking",
        scenario: "walk-01",
        hint: "root_velocity is local, and goes through CSequence::apply_physics in place of the animation. \
               set_heading is in degrees",
    },
    CheckScenario {
        title: "a slope",
        scenario: "slope-01",
        hint: "which diagonal splits a land cell depends on the landblock's id, so keep the id that is given",
    },
    CheckScenario {
        title: "a cylinder",
        scenario: "cylinder-01",
        hint: "an object keeps the state and the position that it is given, and is then registered by \
               calc_cross_cells_static or calc_cross_cells",
    },
    CheckScenario {
        title: "a creature",
        scenario: "sphere-01",
        hint: "an object's weenie answers is_player, is_creature and the rest as the scenario says",
    },
    CheckScenario {
        title: "a wall",
        scenario: "wall-01",
        hint: "a BSP leaf names polygons by id, and their planes come from make_plane. Quaternions are [w, x, y, z]",
    },
    CheckScenario {
        title: "rooms",
        scenario: "room-01",
        hint: "a cell's ids are whole ones, with the landblock; a portal to 0xFFFFFFFF leads outdoors",
    },
    CheckScenario {
        title: "a building",
        scenario: "building-01",
        hint: "a building goes in the land cell that holds its origin, and its portals lead to indoor cells",
    },
    CheckScenario {
        title: "placement",
        scenario: "place-open-01",
        hint: "set_position calls SetPosition with the flags that are given, and its result is ignored",
    },
    CheckScenario {
        title: "interpolation",
        scenario: "interpolate-01",
        hint: "the movement manager answers with the mover's max_speed and adjusted_max_speed",
    },
];
