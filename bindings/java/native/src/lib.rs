//! The native methods of `mqlet.internal.Native`.
//!
//! Java never holds a pointer. Connections and objects are numbers that are looked up on every
//! call. Structures and data are in arrays whose bounds the JVM checks, or in a [`frame`], which is
//! never freed. So no argument, and no order of calls on any threads, can do more than fail.

mod arrays;
mod connection;
mod content;
mod fault;
pub mod frame;
mod list;
mod messages;
mod objects;
mod packet;
mod poison;
mod raw;
mod session;
pub mod settings;
