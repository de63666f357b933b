//! The native methods of `mqlet.internal.Native`.
//!
//! Java never holds a pointer. Connections and objects are numbers that are looked up on every
//! call, and structures and data are copied from arrays whose bounds the JVM checks. So no
//! argument, and no order of calls on any threads, can do more than fail.

mod arrays;
mod connection;
mod content;
mod fault;
mod list;
mod messages;
mod objects;
mod packet;
mod poison;
mod session;
pub mod settings;
