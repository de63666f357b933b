//! Administration.

mod mqsc;
mod pcf;
