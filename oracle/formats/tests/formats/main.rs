//! Files as values, and those that are refused.

mod batches;
mod round_trips;
mod scenarios;
mod world_loader;
