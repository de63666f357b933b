//! MQPUT and MQPUT1.

use std::ops::Range;

use mqlet::mqi::{Md, Pmo, PutOptions, Reason};
use mqlet::{Client, Message, Outgoing, Parts, Reply};
use mqlet_core::layout::Structure;
use mqlet_core::program::constants::{MQACTP_NEW, MQHM_NONE};

use super::list::{List, has_output};
use super::open::Descriptor;
use crate::connection::{Objects, with};
use crate::declare::offset_of;
use crate::memory::{self, Given};
use crate::outcome::{Failure, Outcome, Result, require};
use crate::properties;
use crate::types::*;

/// The counts of destinations, and the resolved names.
const PMO_OUTPUT: Range<usize> =
    offset_of::<Pmo>("known_dest_count")..offset_of::<Pmo>("recs_present");

/// The arguments that both calls have.
struct Put<'a> {
    hconn: MQHCONN,
    md: Given<Md>,
    pmo: Given<Pmo>,
    data: &'a [u8],
}

impl<'a> Put<'a> {
    unsafe fn read(
        hconn: MQHCONN,
        md: PMQVOID,
        pmo: PMQVOID,
        length: MQLONG,
        data: PMQVOID,
    ) -> Result<Self> {
        let md = Given::<Md>::read(md, Reason::MD_ERROR)?;
        let pmo = Given::<Pmo>::read(pmo, Reason::PMO_ERROR)?;
        require(pmo.recs_present() >= 0, Reason::RECS_PRESENT_ERROR)?;
        if pmo.action() != MQACTP_NEW {
            return Err(Failure::unsupported("the only Action is MQACTP_NEW"));
        }
        Ok(Self { hconn, md, pmo, data: memory::bytes(data, length, memory::BUFFER)? })
    }

    /// The options without the handles and offsets, which mean something only here.
    fn options(&self, client: &mut Client, objects: &Objects) -> Result<Pmo> {
        let mut pmo = Pmo::new();
        pmo.set_version(self.pmo.version().min(2)).set_options(self.pmo.options());
        if pmo
            .options()
            .intersects(PutOptions::PASS_IDENTITY_CONTEXT | PutOptions::PASS_ALL_CONTEXT)
        {
            let source =
                objects.find(self.pmo.context().0).or(Err(Reason::CONTEXT_HANDLE_ERROR))?;
            pmo.set_context(client.mqi().handle(source)?);
        }
        Ok(pmo)
    }

    /// The message with the properties of its handles; `None` if it has no handle.
    fn with_properties(&self) -> Result<Option<Message<&'a [u8]>>> {
        let mut message = None;
        for hmsg in [self.pmo.original_msg_handle(), self.pmo.new_msg_handle()] {
            if hmsg != i64::from(MQHM_NONE) {
                let before =
                    message.unwrap_or_else(|| Message::from_parts(self.md.clone(), self.data));
                message = Some(properties::with(self.hconn, hmsg, |handle| handle.add_to(before))?);
            }
        }
        Ok(message)
    }

    fn send(
        &mut self,
        mut pmo: Pmo,
        call: impl FnOnce(&mut Md, &mut Pmo, Parts<'_>) -> mqlet::Result<Reply>,
    ) -> Outcome {
        let (link, ccsid) = (self.md.link(), memory::own_ccsid(self.md.coded_char_set_id()));
        self.md.set_coded_char_set_id(ccsid);
        let message = self.with_properties()?;
        let mut data = Parts(&[], self.data);
        if let Some(message) = &message {
            (*self.md, data) = message.outgoing();
        }
        let outcome =
            call(&mut self.md, &mut pmo, data).map(|reply| reply.warning).map_err(Failure::from);
        if has_output(&outcome) {
            self.md.set_link(link);
            self.md.write_changes();
            self.pmo.as_bytes_mut()[PMO_OUTPUT].copy_from_slice(&pmo.as_bytes()[PMO_OUTPUT]);
            self.pmo.write_changes();
        }
        outcome
    }
}

/// MQPUT.
pub unsafe fn put(
    hconn: MQHCONN,
    hobj: MQHOBJ,
    md: PMQVOID,
    pmo: PMQVOID,
    length: MQLONG,
    data: PMQVOID,
) -> Outcome {
    with(hconn, |state| {
        let list = state.lists.get(&hobj).cloned().map(List::new);
        let (client, objects) = state.parts()?;
        let queue = objects.find(hobj)?;
        let mut put = Put::read(hconn, md, pmo, length, data)?;
        let options = put.options(client, objects)?;
        let Some(mut list) = list else {
            require(put.pmo.recs_present() == 0, Reason::RECS_PRESENT_ERROR)?;
            return put.send(options, |md, pmo, data| client.mqi().put(queue, md, pmo, data));
        };
        list.add_records(&put.pmo, &put.md)?;
        let results = put.pmo.address("response_rec_ptr", put.pmo.response_rec_offset());
        list.answer_at(results, put.pmo.recs_present())?;
        let outcome = put.send(options, |md, pmo, data| {
            client.mqi().put_list(queue, md, pmo, data, list.lend())
        });
        list.write(&outcome);
        outcome
    })
}

/// MQPUT1.
pub unsafe fn put1(
    hconn: MQHCONN,
    od: PMQVOID,
    md: PMQVOID,
    pmo: PMQVOID,
    length: MQLONG,
    data: PMQVOID,
) -> Outcome {
    with(hconn, |state| {
        let (client, objects) = state.parts()?;
        let mut od = Descriptor::read(od)?;
        let mut put = Put::read(hconn, md, pmo, length, data)?;
        let options = put.options(client, objects)?;
        let (mut mqi, sent) = (client.mqi(), &mut od.sent);
        let outcome = match &mut od.list {
            Some(list) => {
                list.add_records(&put.pmo, &put.md)?;
                let outcome = put
                    .send(options, |md, pmo, data| mqi.put1_list(sent, md, pmo, data, list.lend()));
                list.write(&outcome);
                outcome
            }
            None => put.send(options, |md, pmo, data| mqi.put1(sent, md, pmo, data)),
        };
        if has_output(&outcome) {
            od.write();
        }
        outcome
    })
}
