//! The end of a call that its caller gave up on.

use crate::client::transaction::Effect;
use crate::client::{Call, Machine};
use crate::layout::{Reader, Writer};
use crate::mqi::CloseOptions;
use crate::wire::SegmentType;

/// Takes the place of a call that was [cancelled](crate::client::Connection::cancel) and left the
/// connection busy. Poll it without starting it; its result is that call's.
///
/// An object that the call opened is closed again, since nobody holds its handle.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Collect;

const TIDY_UP: u8 = u8::MAX;

impl Call for Collect {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.call.expects == SegmentType::MQDISC.reply() {
            super::connect::hang_up(machine, body);
        } else if machine.admit(0, Effect::None) {
            machine.start_call(body, SegmentType::MQCLOSE, machine.call.handle, 0);
            body.put_word(CloseOptions::NONE.0);
        }
    }

    fn reply(&mut self, machine: &mut Machine, _: &mut Reader<'_>) {
        let call = &mut machine.call;
        match machine.receiver.header().kind().request() {
            SegmentType::MQOPEN | SegmentType::SPI if call.succeeded() && call.handle.0 > 0 => {
                call.proceed(TIDY_UP);
            }
            SegmentType::MQDISC => call.proceed(TIDY_UP),
            _ => {}
        }
    }
}
