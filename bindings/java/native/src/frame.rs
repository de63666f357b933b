//! Memory that Java and Rust share, so that a small put or get makes no call back into the JVM.
//!
//! A frame is never freed, so no buffer can outlive it. `mqlet.internal.Frame` hands it on to a
//! later connection, and lets one thread at a time use it.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use jni::objects::{JByteBuffer, JClass};
use jni::{Env, EnvUnowned, jni_mangle};
use mqlet::mqi::Reason;
use mqlet_core::layout::Structure;

use crate::fault::{Fault, Result, enter};
use crate::raw;

macro_rules! layout {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: usize = $value;)*

        /// Where each part of a frame is, by its name in Java.
        pub const LAYOUT: &[(&str, usize)] = &[$((stringify!($name), $name)),*];
    };
}

layout! {
    /// After a get, the reason for its warning. Numbers are little-endian.
    WARNING = 0;
    /// The message's length before any truncation.
    FULL_LENGTH = 4;
    /// The length of the packet of its properties.
    PROPERTIES_LENGTH = 8;
    /// The length of its body.
    BODY_LENGTH = 12;
    /// The MQMD.
    MD = 16;
    /// The MQPMO or the MQGMO.
    OPTIONS = 384;
    /// The data, if it fits.
    DATA = 640;
    /// The size of a frame. Its pages cost nothing until data reaches them.
    END = DATA + 64 * 1024;
}

static ADDRESSES: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

/// A buffer over a new frame.
#[jni_mangle("mqlet.internal.Native")]
pub fn new_frame<'local>(env: EnvUnowned<'local>, _: JClass<'_>) -> JByteBuffer<'local> {
    enter(env, |env| {
        let start = vec![0_u8; END].leak().as_mut_ptr();
        ADDRESSES.lock().unwrap_or_else(PoisonError::into_inner).insert(start.expose_provenance());
        // SAFETY: the memory has that length, and lasts for ever.
        Ok(unsafe { raw::new_buffer(env, start, END) })
    })
}

pub(crate) struct Frame(usize);

impl Frame {
    /// Refuses any buffer that [`new_frame`] did not make.
    pub fn of(env: &Env<'_>, buffer: &JByteBuffer<'_>) -> Result<Self> {
        let address = env.get_direct_buffer_address(buffer)?.addr();
        match ADDRESSES.lock().unwrap_or_else(PoisonError::into_inner).contains(&address) {
            true => Ok(Self(address)),
            false => Err(Fault::new(Reason::BUFFER_ERROR, "the buffer is not a frame")),
        }
    }

    pub fn split(&mut self) -> (Head<'_>, &mut [u8]) {
        let start = std::ptr::with_exposed_provenance_mut(self.0);
        // SAFETY: the memory lasts for ever, and Java keeps off it during a call.
        let (head, data) = unsafe { std::slice::from_raw_parts_mut(start, END) }.split_at_mut(DATA);
        (Head(head), data)
    }
}

/// All of a frame but its data.
pub(crate) struct Head<'a>(&'a mut [u8]);

impl Head<'_> {
    pub fn load<S: Structure + Default>(&self, place: usize) -> S {
        let mut structure = S::default();
        let bytes = structure.as_bytes_mut();
        bytes.copy_from_slice(&self.0[place..][..bytes.len()]);
        structure
    }

    pub fn store(&mut self, place: usize, bytes: &[u8]) {
        self.0[place..][..bytes.len()].copy_from_slice(bytes);
    }

    pub fn store_number(&mut self, place: usize, number: i32) {
        self.store(place, &number.to_le_bytes());
    }
}

const _: () = {
    use mqlet::mqi::{Gmo, Md, Pmo};
    assert!(MD + Md::LEN <= OPTIONS && OPTIONS + Pmo::LEN <= DATA && OPTIONS + Gmo::LEN <= DATA);
};
