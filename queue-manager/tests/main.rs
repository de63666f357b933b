//! The tests of the queue manager, in one binary.

mod admin;
mod engine;
