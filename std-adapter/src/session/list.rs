//! Distribution lists.

use std::sync::Weak;

use mqlet_core::client::{Cause, DistributionList, Reply};
use mqlet_core::mqi::{Completion, Id, Md, Od, OpenOptions, Or, Pmr, PmrFields, Reason, Rr};

use super::Session;
use crate::channel::Verb;
use crate::driver::Socket;
use crate::queue::{Owner, name};
use crate::{Access, Error, Parts, Put, QueueList, Result};

impl<S: Socket> Session<S> {
    pub async fn open_list(&mut self, owner: Weak<dyn Owner>, names: &[&str]) -> Result<QueueList> {
        let record = |text: &&str| Ok(Or::new().set_object_name(name(text)?).clone());
        let queues = names.iter().map(record).collect::<Result<Vec<_>>>()?;
        let mut results = vec![Rr::new(); queues.len()];
        let (list, options) =
            (DistributionList::new(&queues, &mut results), OpenOptions::from(Access::PUT));
        let opened = self.open(owner, &mut Od::new(), options, Some(list)).await;
        // A list that lacked one of its queues would lose that queue's messages.
        match queues.iter().zip(&results).find(|(_, result)| has_failed(result)) {
            Some((queue, result)) => Err(refusal(queue, result, "open")),
            None => Ok(QueueList { object: opened?, queues }),
        }
    }

    pub async fn put_list(
        &mut self,
        list: &QueueList,
        (mut md, mut parts): (Md, Parts<'_>),
    ) -> Result<Vec<Result<Id>>> {
        let mut pmo = self.put_options(&mut md, Put::new())?;
        let mut results = vec![Rr::new(); list.queues.len()];
        let mut records = vec![Pmr::new().set_msg_id(md.msg_id()).clone(); list.queues.len()];
        let with_ids = DistributionList {
            fields: PmrFields::MSG_ID,
            records: &mut records,
            ..DistributionList::new(&list.queues, &mut results)
        };
        let verb = Verb::Put { md: &mut md, pmo: &mut pmo, data: &mut parts, list: Some(with_ids) };
        let differ = match self.channel.call(Some(list.object.key), verb).await {
            Ok(Reply { warning, .. }) => warning == Reason::MULTIPLE_REASONS,
            Err(error) if error.reason() == Reason::MULTIPLE_REASONS => true,
            Err(error) => return Err(error),
        };
        let each = list.queues.iter().zip(&results).zip(&records);
        Ok(each
            .map(|((queue, result), record)| match differ && has_failed(result) {
                true => Err(refusal(queue, result, "put to")),
                false => Ok(record.msg_id()),
            })
            .collect())
    }
}

fn has_failed(result: &Rr) -> bool {
    result.comp_code() == Completion::FAILED
}

fn refusal(queue: &Or, result: &Rr, action: &'static str) -> Error {
    Error::from(mqlet_core::client::Error::not_done(result.reason(), Cause::Refused))
        .during(action, queue.object_name())
}
