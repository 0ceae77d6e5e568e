//! What is recorded of each of the client's structures, under the names that our formats use.

use crate::layout::Layout::{
    self, Bit, Double, Flag, Float, Floats, Hex, Integer, Member, Pointer, Structure,
};
use crate::layout::field;

pub const VECTOR: Layout = Floats(3);
pub const PLANE: Layout = Floats(4);

pub const SPHERE: Layout = Structure(
    "CSphere",
    &[field("center", VECTOR), field("radius", Float)],
);

pub const CYLSPHERE: Layout = Structure(
    "CCylSphere",
    &[
        field("low_pt", VECTOR),
        field("height", Float),
        field("radius", Float),
    ],
);

pub const POLYGON: Layout = Structure(
    "CPolygon",
    &[
        // A `CVertex` begins with its point.
        field("vertices", Pointer(&VECTOR)).counted_by("num_pts"),
        field("plane", PLANE),
    ],
);

pub const FRAME: Layout = Structure(
    "Frame",
    &[
        field("m_fOrigin", VECTOR).named("origin"),
        field("qw", Floats(4)).named("quat"),
    ],
);

const POSITION: Layout = Structure(
    "Position",
    &[
        field("objcell_id", Hex),
        field("frame.m_fOrigin", VECTOR).named("origin"),
        field("frame.qw", Floats(4)).named("quat"),
    ],
);

pub const CELL: Layout = Member("CObjCell", &field("m_DID", Hex));

pub const OBJECT_INFO: Layout = Structure("OBJECTINFO", &[field("state", Hex)]);

pub const PATH: Layout = Structure(
    "SPHEREPATH",
    &[
        field("num_sphere", Integer),
        field("local_sphere", SPHERE).counted_by("num_sphere"),
        field("local_low_point", VECTOR),
        field("global_sphere", SPHERE).counted_by("num_sphere"),
        field("global_low_point", VECTOR),
        field("global_curr_center", VECTOR).counted_by("num_sphere"),
        field("begin_pos", Pointer(&POSITION)),
        field("end_pos", Pointer(&POSITION)),
        field("curr_cell", Pointer(&CELL)),
        field("curr_pos", POSITION),
        field("step_up", Flag),
        field("step_up_normal", VECTOR),
        field("collide", Flag),
        field("check_cell", Pointer(&CELL)),
        field("check_pos", POSITION),
        field("step_down", Flag),
        field("backup_cell", Pointer(&CELL)),
        field("backup_check_pos", POSITION),
        field("walkable_allowance", Float),
        field("walk_interp", Float),
        field("step_down_amt", Float),
        field("check_walkable", Flag),
        field("cell_array_valid", Flag),
    ],
);

pub const COLLISIONS: Layout = Structure(
    "COLLISIONINFO",
    &[
        field("last_known_contact_plane_valid", Flag),
        field("last_known_contact_plane", PLANE),
        field("last_known_contact_plane_is_water", Integer),
        field("last_known_contact_plane_cell_id", Hex),
        field("contact_plane_valid", Flag),
        field("contact_plane", PLANE),
        field("contact_plane_is_water", Integer),
        field("contact_plane_cell_id", Hex),
        field("sliding_normal_valid", Flag),
        field("sliding_normal", VECTOR),
        field("collision_normal_valid", Flag),
        field("collision_normal", VECTOR),
        field("collided_with_environment", Flag),
        field("frames_stationary_fall", Integer),
    ],
);

/// What `set_velocity` touches, which is all that a sweep can change in its mover.
pub const SWEPT_OBJECT: Layout = Structure(
    "CPhysicsObj",
    &[
        field("state", Hex),
        field("transient_state", Hex),
        field("jumped_this_frame", Flag),
        field("update_time", Double),
        field("m_velocityVector", VECTOR),
    ],
);

pub const TRANSITION: Layout = Structure(
    "CTransition",
    &[
        field(
            "object_info",
            Structure(
                "OBJECTINFO",
                &[field("object", Pointer(&SWEPT_OBJECT)), field("state", Hex)],
            ),
        ),
        field("sphere_path", PATH),
        field("collision_info", COLLISIONS),
    ],
);

/// An object as the integrator and the bounce read it.
pub const BODY: Layout = Structure(
    "CPhysicsObj",
    &[
        field("m_position", POSITION),
        field("state", Hex),
        field("transient_state", Hex),
        field("elasticity", Float),
        field("friction", Float),
        field("movement_manager", Flag).named("has_movement_manager"),
        field("jumped_this_frame", Flag),
        field("update_time", Double),
        field("m_velocityVector", VECTOR),
        field("m_accelerationVector", VECTOR),
        field("m_omegaVector", VECTOR),
        field("contact_plane", PLANE),
    ],
);

/// What they can change in it.
pub const BODY_AFTER: Layout = Structure(
    "CPhysicsObj",
    &[
        field("transient_state", Hex),
        field("jumped_this_frame", Flag),
        field("update_time", Double),
        field("m_velocityVector", VECTOR),
        field("m_accelerationVector", VECTOR),
        field("m_omegaVector", VECTOR),
    ],
);

/// A trace's `state`, and the rest of what makes an object a mover.
pub const MOTION: Layout = Structure(
    "CPhysicsObj",
    &[
        field("m_position", POSITION),
        field("cell", Flag).named("has_cell"),
        field("transient_state", Hex),
        field("elasticity", Float),
        field("friction", Float),
        field("movement_manager", Flag).named("has_movement_manager"),
        field("m_velocityVector", VECTOR),
        field("m_accelerationVector", VECTOR),
        field("m_omegaVector", VECTOR),
        field("contact_plane", PLANE),
        field("contact_plane_cell_id", Hex),
        field("sliding_normal", VECTOR),
        field("cached_velocity", VECTOR),
    ],
);

const SETUP: Layout = Structure(
    "CSetup",
    &[
        field("m_DID", Hex).named("id"),
        field("parts", Hex).counted_by("num_parts"),
        field("sphere", SPHERE)
            .counted_by("num_sphere")
            .named("spheres"),
        field("cylsphere", CYLSPHERE)
            .counted_by("num_cylsphere")
            .named("cylspheres"),
        field("sorting_sphere", SPHERE),
        field("height", Float),
        field("radius", Float),
        field("step_up_height", Float),
        field("step_down_height", Float),
        field("allow_free_heading", Flag),
    ],
);

const PART_ARRAY: Layout = Member("CPartArray", &field("setup", Pointer(&SETUP)));

/// The bits that `ACCWeenieObject` answers from.
const WEENIE: Layout = Structure(
    "ACCWeenieObject",
    &[
        field("pwd._type", Bit(4)).named("is_creature"),
        field("pwd._bitfield", Bit(3)).named("is_player"),
        field("pwd._bitfield", Bit(5)).named("is_pk"),
        field("pwd._bitfield", Bit(21)).named("is_impenetrable"),
        field("pwd._bitfield", Bit(25)).named("is_pk_lite"),
    ],
);

/// What any object is, and where.
pub const OBJECT: Layout = Structure(
    "CPhysicsObj",
    &[
        field("id", Hex),
        field("part_array", Pointer(&PART_ARRAY)).named("setup"),
        field("m_position", POSITION).named("position"),
        field("state", Hex),
        field("m_scale", Float).named("scale"),
        field("weenie_obj", Pointer(&WEENIE)).named("weenie"),
    ],
);
