//! The engine, called directly.

mod detectors;
mod leans;
mod motion;
mod printing;
mod replay;
mod standard;
mod support;
mod ties;
