//! The engine, called directly.

mod detectors;
mod leans;
mod motion;
mod printing;
mod replay;
mod roles;
mod standard;
mod support;
mod ties;
