//! The functions whose calls can be recorded as vectors, and how the client passes their arguments.
//!
//! None of them reads geometry beyond its arguments, and none calls itself.

use asheron_physics::probe::{Function, function_at};

use crate::layout::Layout::{self, Double, Flag, Float, Integer, Pointer, TransitionState};
use crate::structures::{
    BODY, BODY_AFTER, COLLISIONS, CYLSPHERE, FRAME, OBJECT_INFO, PATH, PLANE, POLYGON, SPHERE,
    SWEPT_OBJECT, TRANSITION, VECTOR,
};

/// One word that a function is given, under a vector's name for it.
#[derive(Clone, Copy)]
pub struct Parameter {
    pub name: &'static str,
    /// How to read it on entry, if it can affect the result.
    pub before: Option<Layout>,
    /// How to read it on return, if the function can write through it.
    pub after: Option<Layout>,
}

pub struct Signature {
    /// In client 11.4186.
    pub address: u32,
    /// `this`, which is in `ecx`, then the stack from its top, then `CLOCK` if it reads that.
    pub parameters: &'static [Parameter],
    /// How to read `eax`.
    pub returns: Option<Layout>,
}

/// The global that some functions read beside their arguments. The script passes its address.
pub const CLOCK: Parameter = reads("Timer::cur_time", &Double);

impl Signature {
    pub fn all() -> &'static [Signature] {
        SIGNATURES
    }

    pub fn at(address: u32) -> Option<&'static Signature> {
        SIGNATURES.iter().find(|known| known.address == address)
    }

    pub fn function(&self) -> &'static Function {
        function_at(self.address).expect("every signature is of a registered function")
    }

    const fn returning(mut self, layout: Layout) -> Self {
        self.returns = Some(layout);
        self
    }
}

const fn method(address: u32, parameters: &'static [Parameter]) -> Signature {
    Signature {
        address,
        parameters,
        returns: None,
    }
}

/// A method that returns a `TransitionState`.
const fn response(address: u32, parameters: &'static [Parameter]) -> Signature {
    method(address, parameters).returning(TransitionState)
}

const fn value(name: &'static str, layout: Layout) -> Parameter {
    Parameter {
        name,
        before: Some(layout),
        after: None,
    }
}

const fn reads(name: &'static str, target: &'static Layout) -> Parameter {
    value(name, Pointer(target))
}

/// A place for a result, which holds rubbish on entry and is always written.
const fn fills(name: &'static str, target: &'static Layout) -> Parameter {
    Parameter {
        name,
        before: None,
        after: Some(Pointer(target)),
    }
}

const fn changes(name: &'static str, target: &'static Layout) -> Parameter {
    Parameter {
        before: Some(Pointer(target)),
        ..fills(name, target)
    }
}

const UNUSED: Parameter = Parameter {
    name: "",
    before: None,
    after: None,
};
const THIS_BODY: Parameter = Parameter {
    before: Some(Pointer(&BODY)),
    ..fills("this", &BODY_AFTER)
};
const THIS_TRANSITION: Parameter = changes("this", &TRANSITION);
const THIS_SPHERE: Parameter = reads("this", &SPHERE);
const THIS_CYLSPHERE: Parameter = reads("this", &CYLSPHERE);
const THIS_POLYGON: Parameter = reads("this", &POLYGON);
const OBJECT: Parameter = reads("object", &OBJECT_INFO);
const THE_PATH: Parameter = changes("path", &PATH);
const THE_COLLISIONS: Parameter = changes("collisions", &COLLISIONS);
const CHECK_POS: Parameter = reads("check_pos", &SPHERE);
const DISP: Parameter = reads("disp", &VECTOR);
const RADSUM: Parameter = value("radsum", Float);
const SPHERE_NUM: Parameter = value("sphere_num", Integer);
const QUANTUM: Parameter = value("quantum", Float);
const A_SPHERE: Parameter = reads("sphere", &SPHERE);
const UP: Parameter = reads("up", &VECTOR);
#[rustfmt::skip]
const SIGNATURES: &[Signature] = &[
    // CPhysicsObj: UpdatePhysicsInternal, calc_friction, calc_acceleration, set_velocity,
    // set_local_velocity, and handle_all_collisions, whose result is the game's answer to a report.
    method(0x0051_0700, &[THIS_BODY, QUANTUM, changes("offset_frame", &FRAME)]),
    method(0x0050_EE70, &[THIS_BODY, QUANTUM, value("velocity_mag2", Float)]),
    method(0x0051_0950, &[THIS_BODY]),
    method(0x0051_13F0, &[changes("this", &SWEPT_OBJECT), reads("new_velocity", &VECTOR), CLOCK]),
    method(0x0051_14D0, &[THIS_BODY, reads("new_velocity", &VECTOR), CLOCK]),
    method(0x0051_4780, &[THIS_BODY, reads("collisions", &COLLISIONS), UNUSED, value("prev_on_walkable", Flag)]),

    // CTransition: validate_transition, adjust_offset, cliff_slide, calc_num_steps.
    response(0x0050_AA70, &[THIS_TRANSITION, value("ts", TransitionState), fills("redo", &Flag), CLOCK]),
    method(0x0050_A370, &[THIS_TRANSITION, fills("return", &VECTOR), reads("offset", &VECTOR)]),
    response(0x0050_A6D0, &[THIS_TRANSITION, reads("contact_plane", &PLANE)]),
    method(0x0050_A0B0, &[
        reads("this", &TRANSITION), fills("offset", &VECTOR), fills("offset_per_step", &VECTOR),
        fills("num_steps", &Integer),
    ]),

    // OBJECTINFO::validate_walkable, SPHEREPATH::step_up_slide.
    response(0x0050_D010, &[
        reads("this", &OBJECT_INFO), CHECK_POS, reads("contact_plane", &PLANE), value("is_water", Integer),
        value("water_depth", Float), THE_PATH, THE_COLLISIONS, value("land_cell_id", Layout::Hex),
    ]),
    response(0x0050_C3B0, &[changes("this", &PATH), UNUSED, THE_COLLISIONS]),

    // CSphere: step_sphere_down, two of slide_sphere, collide_with_point, land_on_sphere.
    response(0x0053_6D20, &[THIS_SPHERE, UNUSED, THE_PATH, THE_COLLISIONS, UNUSED, changes("disp", &VECTOR), RADSUM]),
    response(0x0053_6F40, &[THIS_SPHERE, UNUSED, THE_PATH, THE_COLLISIONS, DISP, UNUSED, SPHERE_NUM]),
    response(0x0053_7440, &[
        THIS_SPHERE, THE_PATH, THE_COLLISIONS, changes("collision_normal", &VECTOR), reads("curr_pos", &VECTOR),
    ]),
    response(0x0053_7230, &[THIS_SPHERE, OBJECT, THE_PATH, THE_COLLISIONS, CHECK_POS, UNUSED, RADSUM, SPHERE_NUM]),
    response(0x0053_79A0, &[THIS_SPHERE, UNUSED, THE_PATH]),

    // CCylSphere: step_sphere_down, normal_of_collision, collide_with_point, slide_sphere,
    // land_on_cylinder.
    response(0x0053_A9B0, &[THIS_CYLSPHERE, UNUSED, THE_PATH, THE_COLLISIONS, CHECK_POS, DISP, RADSUM]),
    method(0x0053_AB50, &[
        THIS_CYLSPHERE, reads("path", &PATH), CHECK_POS, DISP, RADSUM, SPHERE_NUM, fills("normal", &VECTOR),
    ]).returning(Flag),
    response(0x0053_ACB0, &[THIS_CYLSPHERE, OBJECT, THE_PATH, THE_COLLISIONS, CHECK_POS, DISP, RADSUM, SPHERE_NUM]),
    response(0x0053_B2A0, &[THIS_CYLSPHERE, UNUSED, THE_PATH, THE_COLLISIONS, CHECK_POS, DISP, RADSUM, SPHERE_NUM]),
    response(0x0053_B3D0, &[THIS_CYLSPHERE, UNUSED, THE_PATH, UNUSED, UNUSED, DISP, RADSUM]),

    // CPolygon: adjust_sphere_to_plane, check_walkable, check_small_walkable, find_crossed_edge,
    // walkable_hits_sphere.
    method(0x0053_8210, &[THIS_POLYGON, THE_PATH, changes("valid_pos", &SPHERE), reads("movement", &VECTOR)])
        .returning(Flag),
    method(0x0053_8E60, &[THIS_POLYGON, A_SPHERE, UP]).returning(Flag),
    method(0x0053_90B0, &[THIS_POLYGON, A_SPHERE, UP]).returning(Flag),
    method(0x0053_9300, &[THIS_POLYGON, A_SPHERE, UP, changes("normal", &VECTOR)]).returning(Flag),
    method(0x0053_9560, &[THIS_POLYGON, reads("path", &PATH), reads("object", &SPHERE), UP]).returning(Flag),
];
