//! Scenarios for Asheron's Call's physics: a world, one mover and its input for each frame.
//!
//! Field names are the retail client's own. This crate enables no feature of `asheron-physics`,
//! so what is built on it alone runs without probes.

mod motion;
mod scenario;
#[cfg(feature = "schema")]
mod schema;
mod stage;
mod state;
mod value;
mod world;

pub use asheron_physics::Snapshot;
pub use asheron_physics::geometry::Geometry;
pub use motion::{
    ActionState, AnimData, AnimationFrames, CallItem, CommandOutput, Ground, HoldKey,
    InterpretedState, InterpreterState, MotionCall, MotionCommand, MotionData, MotionFormat,
    MotionHeader, MotionInput, MotionLine, MotionOutput, MotionParameters, MotionState,
    MotionTable, MotionTableFormat, MotionWeenie, RawState, SequenceState, SetFields,
    TableManagerState,
};
pub use scenario::{
    ConstrainTo, Frame, InterpolateTo, Mover, Scenario, ScenarioFormat, SetPosition, WorldSource,
};
#[doc(hidden)]
pub use stage::to_physics;
pub use stage::{CallWatcher, MotionStage, Record, Refusal, Stage, StageError};
#[doc(hidden)]
pub use state::{Real, narrow};
pub use state::{State, StatePosition};
pub use value::{CylSphere, Hex, Pose, Position, Sphere};
pub use world::{
    Building, BuildingPortal, Cell, CellPortal, Drawn, GfxObj, Landblock, Node, Object, Part,
    Polygon, Restriction, Setup, Weenie, WorldFile,
};
