//! Puts results into words and pictures: for the terminal, a page, a pull request or a CI.
//!
//! [`terminal`] shows one result as it is. Everything else draws a [`Report`], which is made of the
//! results of one or more builds and holds each to its baseline. Nothing here runs `physics`.

mod assemble;
mod builds;
mod cards;
mod code;
mod commands;
mod folder;
mod functions;
mod gate;
mod html;
mod json;
mod junit;
mod markdown;
mod model;
mod piped;
mod score;
pub mod terminal;
pub mod text;
mod words;

pub use builds::{BuildResults, NamedResult, into_builds};
pub use functions::SOURCE_URL;
pub use html::{frame_page, is_a_frame_page, report_page};
pub use json::shallow_json;
pub use junit::junit;
pub use markdown::markdown;
pub use model::Report;
pub use piped::keep_piped_traces;
pub use score::complete_score;
