//! The `oracle` binary, used as a porter would use it.

mod accepting;
mod adapters;
mod auditing;
mod bad_input;

mod builds;
mod captures;
mod classify;
mod command_line;
mod conformance;
mod dat;

mod explaining;
mod feel;
mod findings;
mod formats;
mod fresh_vectors;
mod functions;
mod hunting;
mod keys;
mod manual;
mod motion_cases;
mod one_story;
mod own_files;
mod passes;
mod ports;
mod progress;
mod project_file;
mod quirks;
mod recording;
mod reports;
mod resolvers;
mod same_world;
mod scenery;
mod schemas;
mod shortcuts;
mod shrinking;
mod support;

mod ids;
mod released;
mod shared_data;
mod symptoms;
mod verdicts;
