//! The end of a call that its caller gave up on.

use crate::client::call::Verdict;
use crate::client::transaction::Effect;
use crate::client::{Call, Cause, Machine};
use crate::layout::{Reader, Writer};
use crate::mqi::{CloseOptions, Reason};
use crate::wire::SegmentType;

/// Takes the place of a call that was [cancelled](crate::client::Connection::cancel) and left the
/// connection busy. Poll it without starting it; its result is that call's.
///
/// An object that the call opened, or was refused leave to close in the way that it asked, is
/// closed plainly, since nobody holds its handle.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Collect;

const TIDY_UP: u8 = u8::MAX;

impl Call for Collect {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.call.expects == SegmentType::MQDISC.reply() {
            super::connect::hang_up(machine, body);
        } else if machine.admit(0, Effect::None) {
            machine.start_call(body, SegmentType::MQCLOSE, machine.closing, 0);
            body.put_word(CloseOptions::NONE.0);
        }
    }

    fn reply(&mut self, machine: &mut Machine, _: &mut Reader<'_>) {
        let call = &mut machine.call;
        match machine.receiver.header().kind().request() {
            SegmentType::MQOPEN | SegmentType::SPI if call.succeeded() && call.handle.0 > 0 => {
                machine.closing = call.handle;
                call.proceed(TIDY_UP);
            }
            SegmentType::MQCLOSE if call.step != TIDY_UP && call.verdict == Verdict::NotDone => {
                machine.close_refusal = call.reason;
                call.proceed(TIDY_UP);
            }
            SegmentType::MQCLOSE if machine.close_refusal != Reason::NONE => {
                call.fail(core::mem::take(&mut machine.close_refusal), Cause::Refused);
            }
            SegmentType::MQDISC => call.proceed(TIDY_UP),
            _ => {}
        }
    }
}
