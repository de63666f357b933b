//! The tests of the queue manager, in one binary.

mod engine;
mod mqsc;
mod pcf;
