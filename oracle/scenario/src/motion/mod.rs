//! Motion tables, and cases of the layer between a key press and root motion.

mod case;
mod command;
mod output;
mod table;

pub use case::{Ground, MotionFormat, MotionHeader, MotionInput, MotionLine, MotionWeenie};
pub use command::{HoldKey, MotionCommand, MotionParameters, SetFields};
pub use output::{
    ActionState, CallItem, CommandOutput, InterpretedState, InterpreterState, MotionCall,
    MotionOutput, MotionState, RawState, SequenceState, TableManagerState,
};
pub use table::{AnimData, AnimationFrames, MotionData, MotionTable, MotionTableFormat};
