//! MQINQ, MQSET and MQSTAT.

use super::Object;
use crate::client::transaction::Effect;
use crate::client::{Call, Cause, Machine, Sink};
use crate::layout::{Codec, Reader, Writer};
use crate::mqi::{Handle, MAX_SELECTORS, Reason, Selector, StatType, Sts};
use crate::wire::{AttributeCounts, SegmentType};

/// MQINQ. [`Reply::length`](crate::client::Reply::length) is the number of characters returned.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Inquire<'a> {
    object: &'a Object,
    selectors: &'a [Selector],
    integers: &'a mut [i32],
    characters: &'a mut [u8],
}

impl<'a> Inquire<'a> {
    /// Reads the selected attributes. Each kind arrives in the order of its selectors; character
    /// attributes are padded to their fixed widths.
    pub fn new(
        object: &'a Object,
        selectors: &'a [Selector],
        integers: &'a mut [i32],
        characters: &'a mut [u8],
    ) -> Self {
        Self { object, selectors, integers, characters }
    }
}

impl Call for Inquire<'_> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.admit_on(self.object, 0, Effect::None) {
            let (integers, characters) = (self.integers.len(), self.characters.len());
            machine.start_call(body, SegmentType::MQINQ, self.object.handle, 0);
            machine.call.reply_room = (4 * integers + characters + 1) as u32;
            write_selectors(machine, body, self.selectors, integers, characters);
        }
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        if !machine.call.succeeded() {
            return;
        }
        let mut counts = AttributeCounts::new();
        body.structure(&mut counts);
        body.take((counts.selectors() as usize).saturating_mul(4));
        let length = counts.characters() as usize;
        machine.call.length = length;
        let integers = self.integers.get_mut(..counts.integers() as usize);
        let Some(integers) = integers.filter(|_| length <= self.characters.len()) else {
            machine.call.reopen();
            return machine.break_off(Cause::Unexpected);
        };
        for value in integers {
            body.word("integer", value);
        }
        // A namelist's names may be longer than the buffer, or than a segment.
        machine.receive_data(length, usize::MAX);
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        self.characters.space(offset, total)
    }

    fn conclude(&mut self, machine: &mut Machine) {
        let length = machine.call.result().map_or(0, |reply| reply.length);
        let characters = self.characters.get_mut(..length).unwrap_or_default();
        machine.link.terms.dialect.decode_text(characters);
    }
}

/// MQSET.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Set<'a> {
    object: &'a Object,
    selectors: &'a [Selector],
    integers: &'a [i32],
    characters: &'a [u8],
}

impl<'a> Set<'a> {
    /// Changes the selected attributes. The values are laid out as [`Inquire`] returns them.
    pub fn new(
        object: &'a Object,
        selectors: &'a [Selector],
        integers: &'a [i32],
        characters: &'a [u8],
    ) -> Self {
        Self { object, selectors, integers, characters }
    }
}

impl Call for Set<'_> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.admit_on(self.object, 0, Effect::Immediate) {
            let (integers, characters) = (self.integers.len(), self.characters.len());
            machine.start_call(body, SegmentType::MQSET, self.object.handle, 0);
            write_selectors(machine, body, self.selectors, integers, characters);
            self.integers.iter().for_each(|&value| body.put_word(value));
            body.put_text(self.characters);
        }
    }
}

fn write_selectors(
    machine: &mut Machine,
    body: &mut Writer<'_>,
    selectors: &[Selector],
    integers: usize,
    characters: usize,
) {
    if selectors.len() > MAX_SELECTORS {
        return machine.refuse(Reason::SELECTOR_LIMIT_EXCEEDED);
    }
    let mut counts = AttributeCounts::new();
    counts.set_selectors(selectors.len() as u32).set_integers(integers as u32);
    body.put_structure(counts.set_characters(characters as u32));
    selectors.iter().for_each(|selector| body.put_word(selector.0));
}

/// MQSTAT: how the asynchronous puts since the last such call went.
#[derive(Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Stat<'a> {
    status: &'a mut Sts,
}

impl<'a> Stat<'a> {
    /// Fills in `status`, at version 1.
    pub fn new(status: &'a mut Sts) -> Self {
        Self { status }
    }
}

impl Call for Stat<'_> {
    fn request(&mut self, machine: &mut Machine, body: &mut Writer<'_>) {
        if machine.admit(0, Effect::None) {
            machine.start_call(body, SegmentType::MQSTAT, Handle::NONE, 0);
            body.put_word(StatType::ASYNC_ERROR.0);
            body.put_structure(self.status.set_version(1));
        }
    }

    fn reply(&mut self, machine: &mut Machine, body: &mut Reader<'_>) {
        if machine.call.succeeded() {
            body.word("type", &mut 0);
            body.structure(self.status);
        }
    }
}
