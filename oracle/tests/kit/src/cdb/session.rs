//! A scenario played in `physics`, as the calls that a debugger could stop at.

use std::collections::HashMap;
use std::sync::Arc;

use asheron_formats::Case;
use asheron_physics::CellId;
use asheron_physics::probe::{Inspected, Probe, function_at};
use asheron_physics::quirks::Quirks;
use asheron_scenario::{Hex, Object, Stage};

use super::playback::Stop;
use crate::corpus::case;

pub const UPDATE_OBJECT: u32 = 0x0051_5D10;
pub const TICK: u32 = 0x0051_56B0;
pub const VALIDATE_TRANSITION: u32 = 0x0050_AA70;
pub const LAND_ON_SPHERE: u32 = 0x0053_79A0;
pub const CELL_COLLISIONS: u32 = 0x0052_B750;
pub const JUMP_HEIGHT: u32 = 0x006B_09B0;
pub const SET_LOCAL_VELOCITY: u32 = 0x0051_14D0;
pub const COMBINE: u32 = 0x0051_22E0;

/// The client's prototypes: the class of `this`, then the stack. These only mark events.
#[rustfmt::skip]
const EVENTS: [(u32, &str); 6] = [
    (UPDATE_OBJECT, "CPhysicsObj"),
    (TICK, "CPhysicsObj, float quantum"),
    (COMBINE, "Frame, Frame *f1, Frame *f2"),
    (CELL_COLLISIONS, "CObjCell, CTransition *transition"),
    (0x0051_4160, "CPhysicsObj"),
    (0x0051_60C0, "CPhysicsObj"),
];

/// And these can be recorded as vectors. `RESPONSE` stands for the arguments that many begin with.
#[rustfmt::skip]
pub const RECORDABLE: [(u32, &str); 27] = [
    (0x0051_0700, "CPhysicsObj, float quantum, Frame *offset_frame"),
    (0x0050_EE70, "CPhysicsObj, float quantum, float velocity_mag2"),
    (0x0051_0950, "CPhysicsObj"),
    (0x0051_13F0, "CPhysicsObj, Vector3 *new_velocity, int send_event"),
    (SET_LOCAL_VELOCITY, "CPhysicsObj, Vector3 *new_velocity, int send_event"),
    (0x0051_4780, "CPhysicsObj, COLLISIONINFO *collisions, int prev_has_contact, int prev_on_walkable"),
    (VALIDATE_TRANSITION, "CTransition, int ts, int *redo"),
    (0x0050_A370, "CTransition, Vector3 *result, Vector3 *offset"),
    (0x0050_A6D0, "CTransition, Plane *contact_plane"),
    (0x0050_A0B0, "CTransition, Vector3 *offset, Vector3 *offset_per_step, int *num_steps"),
    (0x0050_D010, "OBJECTINFO, CSphere *check_pos, Plane *contact_plane, int is_water, float water_depth, \
                   SPHEREPATH *path, COLLISIONINFO *collisions, int land_cell_id"),
    (0x0050_C3B0, "SPHEREPATH, OBJECTINFO *object, COLLISIONINFO *collisions"),
    (0x0053_6D20, "CSphere, RESPONSE, CSphere *check_pos, Vector3 *disp, float radsum"),
    (0x0053_6F40, "CSphere, RESPONSE, Vector3 *disp, float radsum, int sphere_num"),
    (0x0053_7440, "CSphere, SPHEREPATH *path, COLLISIONINFO *collisions, Vector3 *collision_normal, Vector3 *curr_pos"),
    (0x0053_7230, "CSphere, RESPONSE, CSphere *check_pos, Vector3 *disp, float radsum, int sphere_num"),
    (LAND_ON_SPHERE, "CSphere, RESPONSE, CSphere *check_pos, Vector3 *disp, float radsum"),
    (0x0053_A9B0, "CCylSphere, RESPONSE, CSphere *check_pos, Vector3 *disp, float radsum"),
    (0x0053_AB50, "CCylSphere, SPHEREPATH *path, CSphere *check_pos, Vector3 *disp, float radsum, int sphere_num, \
                   Vector3 *normal"),
    (0x0053_ACB0, "CCylSphere, RESPONSE, CSphere *check_pos, Vector3 *disp, float radsum, int sphere_num"),
    (0x0053_B2A0, "CCylSphere, RESPONSE, CSphere *check_pos, Vector3 *disp, float radsum, int sphere_num"),
    (0x0053_B3D0, "CCylSphere, RESPONSE, CSphere *check_pos, Vector3 *disp, float radsum"),
    (0x0053_8210, "CPolygon, SPHEREPATH *path, CSphere *valid_pos, Vector3 *movement"),
    (0x0053_8E60, "CPolygon, CSphere *sphere, Vector3 *up"),
    (0x0053_90B0, "CPolygon, CSphere *sphere, Vector3 *up"),
    (0x0053_9300, "CPolygon, CSphere *sphere, Vector3 *up, Vector3 *normal"),
    (0x0053_9560, "CPolygon, SPHEREPATH *path, CSphere *object, Vector3 *up"),
];

/// It has no `this`, so the first of these is only what `ecx` happens to hold.
const JUMP: (u32, &str) = (
    JUMP_HEIGHT,
    "void, float load, int jumpskill, float power, float scaling",
);

const RESPONSE: &str = "OBJECTINFO *object, SPHEREPATH *path, COLLISIONINFO *collisions";

/// Each parameter's C type and name, beginning with `this`.
pub fn parameters(address: u32) -> Vec<(String, String)> {
    let mut prototypes = EVENTS.iter().chain(&RECORDABLE).chain([&JUMP]);
    let (_, prototype) = prototypes.find(|known| known.0 == address).unwrap();
    let parameter = |text: &str| match text.rfind([' ', '*']) {
        Some(end) => (text[..=end].trim().to_owned(), text[end + 1..].to_owned()),
        None => (format!("{text} *"), "this".to_owned()),
    };
    let prototype = prototype.replace("RESPONSE", RESPONSE);
    prototype.split(", ").map(parameter).collect()
}

pub struct Session {
    pub case: Arc<Case>,
    /// The calls of each frame, in order of entry.
    pub frames: Vec<Vec<Inspected>>,
    /// Where each frame's animation stops, once the session is [`animated`](Session::animated).
    pub(super) stops: Vec<Vec<Stop>>,
    /// The world's objects, then the scenario's.
    pub objects: Vec<Object>,
    /// Which of them reach into each cell, in the order of its shadow list.
    pub shadows: HashMap<Hex, Vec<usize>>,
}

impl Session {
    pub fn of(name: &str, quirks: Quirks) -> Self {
        let case = case(name);
        quirks.run(|| Session::play(case))
    }

    pub fn play(case: Case) -> Self {
        let mut stage = Stage::new(&case.world.geometry, &case.world.file, &case.scenario).unwrap();
        let watched = EVENTS.iter().chain(&RECORDABLE).chain([&JUMP]);
        let mut probe = Probe::new().inspecting(watched.map(|known| function_at(known.0).unwrap()));
        let mut frames = Vec::new();
        for frame in &case.scenario.frames {
            probe.run(|| stage.play(frame)).unwrap();
            frames.push(probe.inspected().to_vec());
        }

        let objects = [&case.world.file.objects[..], &case.scenario.objects].concat();
        let world = stage.world();
        let mut shadows = HashMap::new();
        let calls = frames.iter().flatten();
        for call in calls.filter(|call| call.function.address == CELL_COLLISIONS) {
            let cell: Hex = call.before["this"].as_str().unwrap().parse().unwrap();
            let index = |&handle| {
                let listed = world.object(handle).unwrap();
                let place = (listed.id(), listed.position().origin.to_array());
                objects
                    .iter()
                    .position(|object| (object.id.0, object.position.origin) == place)
            };
            let listed = world.objects_in(CellId(cell.0)).iter().filter_map(index);
            shadows.insert(cell, listed.collect());
        }
        Session {
            case: Arc::new(case),
            frames,
            stops: Vec::new(),
            objects,
            shadows,
        }
    }

    /// The calls of one function inside the player's updates, and so not those of commands.
    pub fn calls_of(&self, address: u32) -> impl Iterator<Item = &Inspected> {
        let in_updates = self.frames.iter().flat_map(|calls| {
            let calls = calls.iter();
            calls.skip_while(|call| call.function.address != TICK)
        });
        in_updates.filter(move |call| call.function.address == address)
    }
}
