//! MQINQ and MQSET.

use mqlet_core::layout::Dialect;
use mqlet_core::mqi::{Handle, Selector};
use mqlet_core::wire::{AttributeCounts, Header, Verb};

use super::conversation::{Context, Session};
use super::fault::Fault;
use super::link::Reply;
use crate::engine::Inquired;

impl Session {
    pub(super) fn inquire(
        &self,
        context: &mut Context<'_>,
        header: &Header,
        handle: Handle,
        mut counts: AttributeCounts,
        selectors: &[u8],
    ) {
        let (engine, dialect) = (&mut context.shared.engine, context.link.dialect);
        let wanted: Vec<_> = words(selectors, dialect).map(Selector).collect();
        let (integers, characters) = (counts.integers() as usize, counts.characters() as usize);
        let mut outcome = engine.inquire(self.connection, handle, &wanted, integers, characters);
        let found = outcome.as_mut().map(|reply| std::mem::take(&mut reply.value));
        let Inquired { ints, mut chars } = found.unwrap_or_default();
        dialect.encode_text(&mut chars);
        counts.set_integers(ints.len() as u32).set_characters(chars.len() as u32);
        let integers: Vec<_> = ints.iter().flat_map(|&int| dialect.word_bytes(int)).collect();
        let verb = Verb::Attributes { counts, selectors, integers: &integers };
        context.reply(header, Reply { handle, ..Reply::of(&outcome, verb) }.with_data(chars));
    }

    pub(super) fn set(
        &self,
        context: &mut Context<'_>,
        handle: Handle,
        counts: &AttributeCounts,
        (selectors, integers, characters): (&[u8], &[u8], &[u8]),
    ) -> Result<Reply<'static>, Fault> {
        let (stated, sent) = (counts.characters() as usize, characters.len());
        require!(stated == sent, BAD_LENGTH, "an MQSET of {stated} characters came with {sent}");
        let dialect = context.link.dialect;
        let selectors: Vec<_> = words(selectors, dialect).map(Selector).collect();
        let integers: Vec<_> = words(integers, dialect).collect();
        let mut text = characters.to_vec();
        dialect.decode_text(&mut text);
        let outcome =
            context.shared.engine.set(self.connection, handle, &selectors, &integers, &text);
        context.shared.note_changed_definitions();
        Ok(Reply { handle, ..Reply::of(&outcome, Verb::Bare) })
    }
}

fn words(bytes: &[u8], dialect: Dialect) -> impl Iterator<Item = i32> {
    bytes.as_chunks().0.iter().map(move |&word| dialect.word(word))
}
