//! Retail's bit sets.

bitflags::bitflags! {
    /// What kind of thing an object is: retail's `PhysicsState`, which the server sends.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct State: u32 {
        /// Never moves, and counts as the environment when hit.
        const STATIC = 0x1;
        /// Is touched but passed through.
        const ETHEREAL = 0x4;
        /// Tells its weenie of collisions.
        const REPORT_COLLISIONS = 0x8;
        /// Is not reported to what hits it; with `ETHEREAL`, is not even touched.
        const IGNORE_COLLISIONS = 0x10;
        /// Is not drawn.
        const NODRAW = 0x20;
        /// Stops at the first thing it hits, and never steps down.
        const MISSILE = 0x40;
        /// Not read by the client's physics.
        const PUSHABLE = 0x80;
        /// Faces the way it moves.
        const ALIGNPATH = 0x100;
        /// Set on missiles, and cleared when they hit.
        const PATHCLIPPED = 0x200;
        /// Falls.
        const GRAVITY = 0x400;
        /// Gives light.
        const LIGHTING_ON = 0x800;
        /// Emits particles, and its parts do not follow it.
        const PARTICLE_EMITTER = 0x1000;
        /// Is moved by neither its animation nor its velocity.
        const HIDDEN = 0x4000;
        /// Plays a script when it collides.
        const SCRIPTED_COLLISION = 0x8000;
        /// Collides by its parts' BSP trees, not its cylspheres or spheres.
        const HAS_PHYSICS_BSP = 0x1_0000;
        /// Stops dead where others bounce.
        const INELASTIC = 0x2_0000;
        /// Has an animation of its own.
        const HAS_DEFAULT_ANIM = 0x4_0000;
        /// Has a script of its own.
        const HAS_DEFAULT_SCRIPT = 0x8_0000;
        /// Is invisible to players.
        const CLOAKED = 0x10_0000;
        /// Is reported to what hits it as the environment.
        const REPORT_COLLISIONS_AS_ENVIRONMENT = 0x20_0000;
        /// Slides along ledges instead of walking off them.
        const EDGE_SLIDE = 0x40_0000;
        /// Keeps falling along walkable ground, with a sled's friction.
        const SLEDDING = 0x80_0000;
        /// Is not updated.
        const FROZEN = 0x100_0000;
    }

    /// What an object is doing now: retail's `TransientState`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Transient: u32 {
        /// Rests against its contact plane.
        const CONTACT = 0x1;
        /// That plane is level enough to stand on.
        const ON_WALKABLE = 0x2;
        /// Its next move may not go against its sliding normal.
        const SLIDING = 0x4;
        /// The contact plane is under water, or is the top of a sphere or cylsphere.
        const WATER_CONTACT = 0x8;
        /// Was held still while falling for one tick.
        const STATIONARY_FALL = 0x10;
        /// Was held still for two.
        const STATIONARY_STOP = 0x20;
        /// Stands for three, though retail never sets it.
        const STATIONARY_STUCK = 0x40;
        /// Is simulated.
        const ACTIVE = 0x80;
        /// Turns solid as soon as nothing overlaps it.
        const CHECK_ETHEREAL = 0x100;
    }

    /// How to place an object: retail's `SetPositionFlag`.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct PlaceFlags: u32 {
        /// The object is entering the world. Not read by the physics.
        const PLACEMENT = 0x1;
        /// The object is teleporting. Not read by the physics.
        const TELEPORT = 0x2;
        /// Search for room nearby if the spot is taken.
        const SLIDE = 0x10;
        /// Indoors, keep to the cells that can be seen from the object's own.
        const DO_NOT_CREATE_CELLS = 0x20;
        /// If the spot fails, try random ones near it.
        const SCATTER = 0x100;
        /// Try only random spots near it.
        const RANDOM_SCATTER = 0x200;
        /// Tell the server afterwards. Not read by the physics.
        const SEND_POSITION_EVENT = 0x1000;
    }
}

impl State {
    /// What retail's constructor gives a new object.
    pub const DEFAULT: Self = Self::from_bits_retain(0x40_0C08);
}
