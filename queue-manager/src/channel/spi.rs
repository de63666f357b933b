//! The calls that IBM's clients make beside the public MQI, but for the open itself.

use mqlet_core::layout::{Codec, Dialect, Reader, Structure, Writer};
use mqlet_core::message::{Link, pcf};
use mqlet_core::mqi::{Ccsid, Encoding, Format, Handle, Id, Name, Reason};
use mqlet_core::wire::{
    NotifyRequest, ReserveReply, ReserveRequest, SpiHeader, SpiVerb, SpiVerbEntry, Verb,
};

use super::conversation::{Context, Session};
use super::fault::Fault;
use super::link::{Ending, Reply};
use super::shared::Wake;

/// A real server's answer to a query: each verb, and the versions of its three blocks. A verb
/// that is listed but missing here fails with 2298 when it is called.
const VERBS: [(i32, [i32; 3]); 12] = [
    (1, [2, 2, 2]),
    (2, [1, 3, 1]),
    (3, [2, 2, 3]),
    (4, [1, 1, 1]),
    (5, [1, 1, 1]),
    (6, [1, 1, 1]),
    (7, [1, 1, 1]),
    (8, [1, 1, 1]),
    (0, [0, 0, 0]),
    (0, [0, 0, 0]),
    (11, [1, 1, 1]),
    (12, [1, 2, 2]),
];

impl Session {
    pub(super) fn spi(
        &mut self,
        context: &mut Context<'_>,
        mut spi: SpiHeader,
        block: &[u8],
    ) -> Result<Reply<'static>, Fault> {
        let dialect = context.link.dialect;
        let mut out = vec![0; 4 + VERBS.len() * SpiVerbEntry::LEN];
        let mut writer = Writer::new(&mut out, dialect);
        let mut ending = Ending::OK;
        match spi.verb() {
            SpiVerb::QUERY => write_verbs(&mut writer),
            SpiVerb::RESERVE => {
                let request: ReserveRequest = read(block, dialect)?;
                let length = request.id_length();
                require!(length as usize == size_of::<Id>(), BAD_DATA, "ids of {length} bytes");
                let range = context.shared.engine.reserve_ids(request.count());
                writer.put_structure(
                    ReserveReply::new()
                        .set_count(range.count)
                        .set_counter_position(range.increment_offset)
                        .set_first(range.first),
                );
            }
            SpiVerb::NOTIFY => {
                let request: NotifyRequest = read(block, dialect)?;
                let (shared, reason) = (&mut *context.shared, request.reason());
                require!(reason != Reason::NONE, BAD_DATA, "a get is to fail with no reason");
                match shared.connections.get(&request.connection_id()) {
                    Some(&target) if shared.engine.are_one_user(self.connection, target) => {
                        shared.wakes.push_back((target, Wake::Interrupt(reason)));
                    }
                    _ => ending = Ending::failed(Reason::HCONN_ERROR),
                }
            }
            _ => ending = Ending::failed(Reason::FUNCTION_NOT_SUPPORTED),
        }
        let length = writer.finish()?;
        out.truncate(length);
        spi.make_reply(length as u32);
        Ok(Reply::new(ending, Handle::NONE, Verb::Spi(spi)).with_data(out))
    }
}

fn read<S: Structure + Default>(block: &[u8], dialect: Dialect) -> Result<S, Fault> {
    let (mut reader, mut value) = (Reader::new(block, dialect), S::default());
    reader.structure(&mut value);
    reader.finish()?;
    Ok(value)
}

fn write_verbs(writer: &mut Writer<'_>) {
    writer.put_word(VERBS.len() as i32);
    for (verb, [shared, input, output]) in VERBS {
        writer.put_structure(
            SpiVerbEntry::new()
                .set_verb(SpiVerb(verb))
                .set_shared_version(shared)
                .set_in_version(input)
                .set_out_version(output)
                .set_flags((verb != 0).into()),
        );
    }
}

/// Says that a queue has no message-security policy. Without it, IBM's client goes looking for
/// one on a system queue. It is big-endian PCF in any dialect.
pub(super) fn empty_policy(queue: &Name) -> Vec<u8> {
    let integer = |id, value: i32| pcf::Parameter::new(pcf::ParameterId(id), value);
    let name = pcf::Parameter::new(pcf::ParameterId(6), pcf::Str::from(queue));
    let unset = [7, 8, 9, 14, 10, 12].map(|id| integer(id, 0));
    let parameters = [integer(5, 1), name].into_iter().chain(unset);
    let mut header = pcf::Cfh::new();
    header.set_kind(pcf::StructureType::USER).set_version(3);
    let link = Link { ccsid: Ccsid::LATIN_1, encoding: Encoding::NORMAL, ..Link::new(Format::PCF) };
    let mut policy = Vec::new();
    let written = pcf::write(&header, parameters, link, |bytes| policy.extend_from_slice(bytes));
    debug_assert!(written.is_ok(), "ISO 8859-1 needs no conversion");
    policy
}
