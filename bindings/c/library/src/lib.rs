//! The MQI with C's calling convention.

use mqlet_c::types::*;

macro_rules! export {
    ($($name:ident $call:ident($($argument:ident: $type:ident),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($argument: $type,)* comp_code: PMQLONG, reason: PMQLONG) {
            // SAFETY: the program passes what the MQI's reference asks for.
            unsafe { mqlet_c::complete(comp_code, reason, || mqlet_c::$call($($argument),*)) }
        }
    )*};
}

mqlet_c::verbs!(export);
mqlet_c::export_common!();
