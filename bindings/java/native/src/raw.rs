//! The JNI calls that can raise an exception.
//!
//! The `jni` crate's own wrappers catch one and call Java to learn its class. On a full stack or heap
//! that raises another, until the JVM crashes, or it leaves none pending, so that a failed call
//! would seem to have succeeded.

use jni::objects::{JByteArray, JByteBuffer, JIntArray};
use jni::sys::jvalue;
use jni::{Env, strings::JNIString};
use mqlet::mqi::Reason;

use crate::fault::{Fault, Result};

macro_rules! call {
    ($env:expr, $name:ident($($argument:expr),*)) => {
        ((**$env.get_raw()).v1_4.$name)($env.get_raw(), $($argument),*)
    };
}

/// Turns a pending exception into a fault.
fn check(env: &Env<'_>, reason: Reason, detail: &str) -> Result<()> {
    if !env.exception_check() {
        return Ok(());
    }
    env.exception_clear();
    Err(Fault::new(reason, detail))
}

macro_rules! regions {
    ($($name:ident $call:ident($array:ty, $values:ty, $pointer:ident);)*) => {$(
        pub fn $name(env: &Env<'_>, array: &$array, offset: usize, values: $values) -> Result<()> {
            let sizes = (i32::try_from(offset), i32::try_from(values.len()));
            let (false, (Ok(offset), Ok(count))) = (array.is_null(), sizes) else {
                return Err(Fault::new(Reason::BUFFER_ERROR, "an array is null or too short"));
            };
            // SAFETY: the array is of this kind, and the JVM checks its bounds.
            unsafe { call!(env, $call(array.as_raw(), offset, count, values.$pointer().cast())) };
            check(env, Reason::BUFFER_ERROR, "an array is too short")
        }
    )*};
}

regions! {
    read GetByteArrayRegion(JByteArray<'_>, &mut [u8], as_mut_ptr);
    write SetByteArrayRegion(JByteArray<'_>, &[u8], as_ptr);
    read_integers GetIntArrayRegion(JIntArray<'_>, &mut [i32], as_mut_ptr);
    write_integers SetIntArrayRegion(JIntArray<'_>, &[i32], as_ptr);
}

/// A new array of these parts, end to end.
pub fn new_array<'local>(env: &Env<'local>, parts: &[&[u8]]) -> Result<JByteArray<'local>> {
    let length = parts.iter().map(|part| part.len()).sum::<usize>();
    // SAFETY: the result is a new reference, or null with an exception pending.
    let array = unsafe {
        JByteArray::from_raw(env, call!(env, NewByteArray(length.try_into().unwrap_or(i32::MAX))))
    };
    check(env, Reason::STORAGE_NOT_AVAILABLE, "the heap is full")?;
    let mut offset = 0;
    for part in parts {
        write(env, &array, offset, part)?;
        offset += part.len();
    }
    Ok(array)
}

/// A buffer over `length` bytes at `start`, or null with the JVM's own error pending.
///
/// # Safety
///
/// They last for ever.
pub unsafe fn new_buffer<'local>(
    env: &Env<'local>,
    start: *mut u8,
    length: usize,
) -> JByteBuffer<'local> {
    // SAFETY: the caller's promise. The result is a new reference, or null.
    unsafe {
        JByteBuffer::from_raw(env, call!(env, NewDirectByteBuffer(start.cast(), length as i64)))
    }
}

/// Throws a `mqlet.internal.Failure`, or else the JVM's own error for why it cannot make one.
pub fn throw(env: &Env<'_>, reason: Reason, is_in_doubt: bool, xa_code: i32, text: &str) {
    let text = JNIString::new(text);
    let unless_thrown = || (!env.exception_check()).then_some(());
    // SAFETY: the arguments fit the signature, and no call is made while an exception is pending.
    _ = unless_thrown().and_then(|()| unsafe {
        let class = call!(env, FindClass(c"mqlet/internal/Failure".as_ptr()));
        unless_thrown()?;
        let signature = c"(IZILjava/lang/String;)V".as_ptr();
        let constructor = call!(env, GetMethodID(class, c"<init>".as_ptr(), signature));
        unless_thrown()?;
        let text = call!(env, NewStringUTF(text.as_ptr()));
        unless_thrown()?;
        let arguments = [
            jvalue { i: reason.0 },
            jvalue { z: is_in_doubt },
            jvalue { i: xa_code },
            jvalue { l: text },
        ];
        let failure = call!(env, NewObjectA(class, constructor, arguments.as_ptr()));
        unless_thrown()?;
        Some(call!(env, Throw(failure)))
    });
}
