//! Scenarios for Asheron's Call's physics: a world, what moves in it, and the input for each frame.
//!
//! Field names are the retail client's own. This crate enables no feature of `asheron-physics`,
//! so what is built on it alone runs without probes.

mod frame;
#[doc(hidden)]
pub mod keys;
mod motion;
mod mover;
mod scenario;
#[cfg(feature = "schema")]
mod schema;
mod stage;
mod state;
mod value;
mod weenie;
mod world;

pub use asheron_physics::Snapshot;
pub use asheron_physics::geometry::Geometry;
pub use frame::{ConstrainTo, Frame, InterpolateTo, SetPosition};
pub use motion::{
    Action, ActionOutput, AnimData, AnimationFrames, CallItem, Command, CommandOutput, Flag,
    Ground, HoldKey, InterpretedOutput, InterpretedState, InterpreterOutput, MotionCall,
    MotionCommand, MotionData, MotionFormat, MotionHeader, MotionInput, MotionLine, MotionOutput,
    MotionParameters, MotionTable, MotionTableFormat, RawOutput, SequenceOutput, SetFields,
    StateOutput, TableManagerOutput, Truth,
};
#[doc(hidden)]
pub use motion::{Pairs, Path, Tick, Zip};
pub use mover::Mover;
pub use scenario::{Scenario, ScenarioFormat, WorldSource};
#[doc(hidden)]
pub use stage::CallWatcher;
#[doc(hidden)]
pub use stage::to_physics;
pub use stage::{Record, Refusal, Stage, StageError};
#[doc(hidden)]
pub use state::narrow;
pub use state::{Real, State, StatePosition};
pub use value::{CylSphere, Hex, Pose, Position, Sphere};
pub use weenie::Weenie;
pub use world::{
    Building, BuildingPortal, Cell, CellPortal, Drawn, GfxObj, Landblock, Node, Object, Part,
    Polygon, Restriction, Setup, WorldFile,
};
