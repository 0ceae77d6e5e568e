//! Scripts that run in a stand-in debugger, and the logs that they give.

mod bad_logs;
mod round_trip;
mod roundings;
mod shared_data;
mod support;
mod syntax;
