//! The `oracle` command: one verb a file.

mod accept;
mod accused;
mod adapter;
mod audit;
mod classify;
mod command;
mod completions;
mod corpus;
mod diff;
mod explain;
mod functions;
mod geometry;
mod hunt;
mod ids;
mod import;
mod judging;
mod news;
mod one_frame;
mod output;
mod place;
mod progress;
mod project;
mod question;
mod quirks;
mod record;
mod report;
mod run;
mod schema;
mod serve;
mod shrink;
mod vectors;
mod watch;
mod world;
mod world_check;
mod world_list;

pub use command::main;
