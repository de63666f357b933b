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

#[unsafe(no_mangle)]
extern "C" fn mqlet_has_work(hconn: MQHCONN) -> MQLONG {
    mqlet_c::has_work(hconn).into()
}

#[unsafe(no_mangle)]
extern "C" fn mqlet_doom(hconn: MQHCONN) {
    mqlet_c::doom(hconn);
}
