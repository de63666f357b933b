//! One of the program's functions, and how it is called.

use std::ptr::null_mut;

use mqlet::mqi::{Gmo, Md, Reason};
use mqlet_core::program::constants::*;
use mqlet_core::program::{Cbc, Cbd};

use crate::memory::{Given, lay_out};
use crate::outcome::{Failure, Result, require};
use crate::thread;
use crate::types::*;

type Address = unsafe extern "C" fn(MQHCONN, PMQVOID, PMQVOID, PMQVOID, PMQVOID);

#[derive(Clone, Copy)]
pub struct Function {
    address: Address,
    area: usize,
    pub options: i32,
    /// A consumer's queue; `MQHO_NONE` for the event handler.
    pub hobj: MQHOBJ,
}

/// The calls that a function gets only if it asks.
const OPTIONAL_CALLS: [(i32, i32); 4] = [
    (MQCBCT_REGISTER_CALL, MQCBDO_REGISTER_CALL),
    (MQCBCT_START_CALL, MQCBDO_START_CALL),
    (MQCBCT_STOP_CALL, MQCBDO_STOP_CALL),
    (MQCBCT_DEREGISTER_CALL, MQCBDO_DEREGISTER_CALL),
];

impl Function {
    pub unsafe fn read(cbd: &Given<Cbd>, hobj: Option<MQHOBJ>) -> Result<Self> {
        if !cbd.callback_name().is_blank() {
            return Err(Failure::unsupported("give a CallbackFunction, not a CallbackName"));
        }
        let known = MQCBDO_FAIL_IF_QUIESCING | MQCBDO_EVENT_CALL | MQCBDO_MC_EVENT_CALL;
        let known = OPTIONAL_CALLS.iter().fold(known, |known, call| known | call.1);
        require(cbd.options() & !known == 0, Reason::CBD_OPTIONS_ERROR)?;
        let address =
            std::mem::transmute::<PMQVOID, Option<Address>>(cbd.pointer("callback_function"));
        Ok(Self {
            address: address.ok_or(Reason::CALLBACK_ROUTINE_ERROR)?,
            area: cbd.pointer("callback_area").expose_provenance(),
            options: cbd.options(),
            hobj: hobj.unwrap_or(0),
        })
    }

    /// Makes one of the optional calls.
    pub fn tell(&self, hconn: MQHCONN, connection_area: usize, call_type: i32) {
        if OPTIONAL_CALLS.iter().any(|call| call.0 == call_type && self.options & call.1 != 0) {
            self.call(hconn, connection_area, Cbc::new().set_call_type(call_type), None);
        }
    }

    pub fn call(
        &self,
        hconn: MQHCONN,
        connection_area: usize,
        context: &mut Cbc,
        message: Option<(&Md, &Gmo, &mut [u8])>,
    ) {
        context.set_version(2).set_hobj(self.hobj);
        let mut context = lay_out(context, &[self.area, connection_area]);
        let mut message =
            message.map(|(md, gmo, data)| (lay_out(md, &[]), lay_out(gmo, &[]), data));
        let (md, gmo, data) = match &mut message {
            Some((md, gmo, [])) => (md.as_mut_ptr(), gmo.as_mut_ptr(), null_mut()),
            Some((md, gmo, data)) => (md.as_mut_ptr(), gmo.as_mut_ptr(), data.as_mut_ptr()),
            None => (null_mut(), null_mut(), null_mut()),
        };
        let was_in_call = thread::set_in_call(false);
        // SAFETY: the program registered it as a function of this kind.
        unsafe { (self.address)(hconn, md.cast(), gmo.cast(), data, context.as_mut_ptr().cast()) };
        thread::set_in_call(was_in_call);
    }
}
