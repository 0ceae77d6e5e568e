//! Motion tables, commands, and cases of the layer between a key press and root motion.

mod case;
mod command;
mod output;
mod pairs;
mod table;

pub use case::{Ground, MotionFormat, MotionHeader, MotionInput, MotionLine, Tick};
pub use command::{
    Action, Command, HoldKey, InterpretedState, MotionCommand, MotionParameters, SetFields,
};
pub use output::{
    ActionOutput, CallItem, CommandOutput, Flag, InterpretedOutput, InterpreterOutput, MotionCall,
    MotionOutput, RawOutput, SequenceOutput, StateOutput, TableManagerOutput, Truth,
};
pub use pairs::{Pairs, Path, Zip};
pub use table::{AnimData, AnimationFrames, MotionData, MotionTable, MotionTableFormat};
