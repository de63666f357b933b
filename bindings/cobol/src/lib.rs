//! The MQI with COBOL's calling convention: every argument is passed by reference.

use mqlet_c::types::*;

/// An argument of the C call, and what COBOL passes for it.
trait Argument {
    type Passed;

    /// # Safety
    ///
    /// A number's address is null or can be read.
    unsafe fn take(passed: Self::Passed) -> Self;
}

impl<T> Argument for *mut T {
    type Passed = Self;

    unsafe fn take(passed: Self) -> Self {
        passed
    }
}

macro_rules! numbers {
    ($($int:ty),*) => {$(
        impl Argument for $int {
            type Passed = *const Self;

            /// An omitted number counts as one that no handle, length or option can be.
            unsafe fn take(passed: *const Self) -> Self {
                // SAFETY: the caller's promise. COBOL does not align its items.
                if passed.is_null() { Self::MIN } else { unsafe { passed.read_unaligned() } }
            }
        }
    )*};
}

numbers!(i32, i64);

macro_rules! export {
    ($($name:ident $call:ident($($argument:ident: $type:ident),*);)*) => {$(
        /// The result lands in RETURN-CODE, and from there in the program's exit status.
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            $($argument: <$type as Argument>::Passed,)* comp_code: PMQLONG, reason: PMQLONG
        ) -> std::ffi::c_int {
            // SAFETY: the program passes what the MQI's reference asks for.
            unsafe {
                mqlet_c::complete(comp_code, reason, || mqlet_c::$call($(<$type>::take($argument)),*));
            }
            0
        }
    )*};
}

mqlet_c::verbs!(export);
mqlet_c::export_common!();
