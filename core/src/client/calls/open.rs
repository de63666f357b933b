//! MQOPEN and MQCLOSE.

use super::list::{DistributionList, Records};
use crate::client::link::Opening;
use crate::client::transaction::Effect;
use crate::client::{Call, HAS_CONVERSATIONS, Machine};
use crate::layout::{Bytes, Codec, Reader, Structure, Writer};
use crate::mqi::{CloseOptions, Handle, ObjectType, Od, OpenOptions, Reason};
use crate::wire::{
    EXTRA_DATA_ROOM, Fopa, Lpoo, SegmentType, Selection, SpiHeader, SpiVerb, SpiVerbEntry, format,
};

/// An open queue or other object: its handle, and what gets on it must remember.
///
/// It belongs to the connection that opened it. It is not `Clone`, since two copies would disagree
/// about what the server was last told.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[repr(C)]
pub struct Object {
    pub(super) handle: Handle,
    epoch: u16,
    /// Nothing has shown yet that the request with that selection has left.
    pub(super) is_selection_unsent: bool,
    /// A get from several queues found it deleted, closed or inhibited.
    pub(super) is_unavailable: bool,
    /// A get from several queues has given up on a group in which the server still has it.
    pub(super) has_left_group: bool,
    /// The index of the last message delivered on it.
    pub(super) message_index: u32,
    /// The size of that message, until the next request reports it.
    pub(super) bytes_received: u32,
    /// The selection that the server holds for it.
    pub(super) selection: Selection,
    /// The server names the queue only with the first message.
    pub(super) resolved_name: Bytes<48>,
}

impl Object {
    /// One that is not open, for [`Open`] to fill in.
    #[inline(always)]
    pub const fn new() -> Self {
        const {
            Self {
                handle: Handle::NONE,
                epoch: 0,
                is_selection_unsent: false,
                is_unavailable: false,
                has_left_group: false,
                message_index: 0,
                bytes_received: 0,
                selection: Selection::NONE,
                resolved_name: Bytes::NONE,
            }
        }
    }

    /// The queue manager's number for it.
    pub fn handle(&self) -> Handle {
        self.handle
    }
}

impl Default for Object {
    fn default() -> Self {
        Self::new()
    }
}

impl Machine {
    /// As [`admit`](Self::admit), for a call on `object`.
    #[inline(always)]
    pub(super) fn admit_on(&mut self, object: &Object, options: i32, effect: Effect) -> bool {
        let is_admitted = self.admit(options, effect);
        if is_admitted && (object.handle == Handle::NONE || object.epoch != self.link.epoch) {
            self.refuse(Reason::HOBJ_ERROR);
            return false;
        }
        is_admitted
    }

    /// Points `od` at the records that follow it, and gives their length. Fails a call whose
    /// MQOD names a topic or a selector, which we do not send.
    pub(super) fn admit_object(&mut self, od: &mut Od, list: &impl Records) -> Option<usize> {
        let described = match (od.selection_string_length(), od.object_string_length()) {
            (0, 0) => list.describe_in_od(od),
            (0, _) => Err(Reason::OBJECT_STRING_ERROR),
            _ => Err(Reason::SELECTION_NOT_AVAILABLE),
        };
        described.map_err(|reason| self.refuse(reason)).ok()
    }
}

/// MQOPEN.
///
/// Like IBM's client, it opens queues with an SPI call, after asking once whether the server has
/// it. That is the only way that a real server has been seen to open one. Without the feature
/// `conversations` it always sends MQOPEN.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Open<'a, L = ()> {
    list: L,
    od: &'a mut Od,
    options: OpenOptions,
    object: &'a mut Object,
}

const QUERY: u8 = 1;
const SPI_OPEN: u8 = 2;
const PLAIN_OPEN: u8 = 3;

/// The size of the answer to a query, and the room that IBM's client leaves for it.
const QUERY_REPLY_SIZE: u32 = 256;
const QUERY_REPLY_ROOM: u32 = 240;

impl<'a> Open<'a> {
    /// Opens what `od` names into `object`. The queue manager fills in `od`.
    #[inline]
    pub fn new(od: &'a mut Od, options: OpenOptions, object: &'a mut Object) -> Self {
        Self { list: (), od, options, object }
    }

    /// Opens the queues of `list` instead, for output.
    pub fn with_list<'l, 'r>(
        self,
        list: &'l mut DistributionList<'r>,
    ) -> Open<'a, &'l mut DistributionList<'r>> {
        Open { list, od: self.od, options: self.options, object: self.object }
    }
}

#[inline(never)]
fn write_spi_header(od: &Od, body: &mut Writer<'_>, records_len: usize) {
    let content_len = (Lpoo::LEN + od.wire_len().unwrap_or(0) + records_len) as u32;
    let mut spi = SpiHeader::request(SpiVerb::OPEN, b'O', content_len + 8);
    spi.set_version(2)
        .set_block_version(2)
        .set_block_length(SpiHeader::BLOCK_START_LEN + content_len);
    body.put_structure(&spi);
}

#[inline(never)]
fn write_spi_open(open: &mut Open<'_, impl Records>, body: &mut Writer<'_>) {
    let mut lpoo = Lpoo::new();
    lpoo.set_version(3).set_options(open.options);
    format::spi_open(body, &mut lpoo, open.od, |body, _| open.list.write_after_od(body));
}

fn write_plain_open(open: &mut Open<'_, impl Records>, body: &mut Writer<'_>) {
    let mut fopa = Fopa::zeroed();
    fopa.reset().set_version(2).set_length(Fopa::LEN as u32).set_extra_length(EXTRA_DATA_ROOM);
    let records = |body: &mut Writer<'_>, _: &Od| open.list.write_after_od(body);
    format::open(body, open.od, records, &mut open.options, &mut fopa);
}

impl<L: Records> Call for Open<'_, L> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if !machine.admit(self.options.0, Effect::None) {
            return;
        }
        let Some(records_len) = machine.admit_object(self.od, &self.list) else { return };
        // Messages that were read ahead could be lost, and we have nowhere to keep them.
        if self.options.contains(OpenOptions::READ_AHEAD) {
            return machine.refuse(Reason::OPTIONS_ERROR);
        }
        match (self.od.object_type(), machine.link.opening) {
            (ObjectType::Q, Opening::Unknown) if HAS_CONVERSATIONS => {
                machine.start_call(body, SegmentType::SPI, Handle::NONE, 0);
                body.put_structure(&SpiHeader::request(SpiVerb::QUERY, b'Q', QUERY_REPLY_SIZE));
                machine.call.reply_room = QUERY_REPLY_ROOM;
                machine.call.step = QUERY;
            }
            (ObjectType::Q, Opening::Spi) if HAS_CONVERSATIONS => {
                machine.start_call(body, SegmentType::SPI, Handle::UNUSABLE_HOBJ, 0);
                write_spi_header(self.od, body, records_len);
                write_spi_open(self, body);
                machine.call.step = SPI_OPEN;
            }
            _ => {
                machine.start_call(body, SegmentType::MQOPEN, Handle::NONE, 0);
                write_plain_open(self, body);
                machine.call.reply_room = EXTRA_DATA_ROOM;
                machine.call.step = PLAIN_OPEN;
            }
        }
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        let call = &mut machine.call;
        if HAS_CONVERSATIONS && call.step == QUERY {
            let has_spi = call.succeeded() && lists_open(body);
            machine.link.opening = if has_spi { Opening::Spi } else { Opening::Plain };
            call.reopen();
            return call.proceed(0);
        }
        if !call.is_worth_reading::<L>() {
            return;
        }
        if HAS_CONVERSATIONS && call.step == SPI_OPEN {
            body.take(SpiHeader::LEN + Lpoo::LEN);
        }
        body.structure(self.od);
        self.list.read_after_od(body);
        if !call.succeeded() {
            return;
        }
        let object = &mut *self.object;
        object.handle = call.handle;
        object.epoch = machine.link.epoch;
        if HAS_CONVERSATIONS {
            (object.message_index, object.bytes_received) = (0, 0);
            // No get asks for version 0, so the first sends its selection.
            object.selection.head.set_index(0).set_md_version(0);
        }
    }
}

/// Whether the answer to a query has the version of open that we speak.
fn lists_open(body: &mut Reader<'_>) -> bool {
    let mut count = 0;
    body.take(SpiHeader::LEN);
    body.word("count", &mut count);
    let mut entry = SpiVerbEntry::new();
    while count > 0 && body.remaining() >= Some(SpiVerbEntry::LEN) {
        body.structure(&mut entry);
        if entry.verb() == SpiVerb::OPEN {
            return entry.in_version() >= 2;
        }
        count -= 1;
    }
    false
}

/// MQCLOSE.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Close<'a> {
    object: &'a mut Object,
    options: CloseOptions,
}

impl<'a> Close<'a> {
    /// Closes `object`, and with some options deletes the dynamic queue that it is.
    #[inline]
    pub fn new(object: &'a mut Object, options: CloseOptions) -> Self {
        Self { object, options }
    }
}

impl Call for Close<'_> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        let deletes = self.options.intersects(CloseOptions::DELETE | CloseOptions::DELETE_PURGE);
        if machine.admit_on(self.object, 0, if deletes { Effect::Immediate } else { Effect::None })
        {
            let Object { handle, message_index, .. } = *self.object;
            machine.start_call(body, SegmentType::MQCLOSE, handle, message_index as i32);
            body.put_word(self.options.0);
            // The server reuses numbers, so if this call is cancelled the handle must be dead.
            machine.closing = core::mem::take(&mut self.object.handle);
        }
    }

    fn reply(&mut self, machine: &mut Machine, _: &mut Reader<'_>) {
        if !machine.call.succeeded() {
            self.object.handle = machine.closing;
        }
    }
}
