//! The `oracle` binary, used as a porter would use it.

mod adapters;
mod auditing;
mod bad_input;
mod blame;
mod builds;
mod captures;
mod classify;
mod command_line;
mod conformance;
mod dat;
mod detectors;
mod explaining;
mod formats;
mod fresh_vectors;
mod functions;
mod hunting;
mod manual;
mod ports;
mod quirks;
mod recording;
mod reports;
mod schemas;
mod shrinking;
mod support;
mod synthetic;
mod verdicts;
