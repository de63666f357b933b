//! The MQI's calls as values, so that one function can make, log and trace them all.

use mqlet_core::client::{self as core, DistributionList, Object, Reply, Sink, Source};
use mqlet_core::mqi::{
    CloseOptions, GetOptions, Gmo, Md, Name, Od, OpenOptions, Pmo, PutOptions, Selector, Sts,
};
use mqlet_core::wire::SegmentType;

use crate::Result;
use crate::driver::{Arguments, Driver, Socket};
use crate::sets::{Members, Turn};

type Data<'a> = &'a mut (dyn Source + Send);
type List<'a> = Option<DistributionList<'a>>;
/// The queues of a get from several, and whose turn it is.
type Among<'a> = Option<(&'a Members, &'a mut Turn)>;

/// A call and its arguments, but for the object that it is made on.
pub(crate) enum Verb<'a> {
    Open { od: &'a mut Od, options: OpenOptions, list: List<'a> },
    Close { options: CloseOptions },
    Put { md: &'a mut Md, pmo: &'a mut Pmo, data: Data<'a>, list: List<'a> },
    Put1 { od: &'a mut Od, md: &'a mut Md, pmo: &'a mut Pmo, data: Data<'a>, list: List<'a> },
    Get { md: &'a mut Md, gmo: &'a mut Gmo, data: Destination<'a>, among: Among<'a> },
    Inquire { selectors: &'a [Selector], integers: &'a mut [i32], characters: &'a mut [u8] },
    Set { selectors: &'a [Selector], integers: &'a [i32], characters: &'a [u8] },
    Stat { status: &'a mut Sts },
    // One that does not wait ends once it is written, and leaves its answer to be collected.
    Commit { waits: bool },
    Backout,
    Disconnect,
    Xa(core::Xa<'a>),
    // A call of the exactly-once sender, which has its own objects.
    Sender { call: &'a mut (dyn core::Call + Send), action: &'static str, queue: Name },
}

impl Verb<'_> {
    /// Its name in the MQI, and what it does as an error says it.
    pub fn names(&self) -> (&'static str, &'static str) {
        match self {
            Self::Open { .. } => ("MQOPEN", "open"),
            Self::Close { .. } => ("MQCLOSE", "close"),
            Self::Put { .. } => ("MQPUT", "put to"),
            Self::Put1 { .. } => ("MQPUT1", "put to"),
            Self::Get { .. } => ("MQGET", "get from"),
            Self::Inquire { .. } => ("MQINQ", "inquire about"),
            Self::Set { .. } => ("MQSET", "change"),
            Self::Stat { .. } => ("MQSTAT", "ask for the status of puts"),
            Self::Commit { .. } => ("MQCMIT", "commit"),
            Self::Backout => ("MQBACK", "back out"),
            Self::Disconnect => ("MQDISC", "disconnect"),
            Self::Xa(call) => match call.kind() {
                SegmentType::XA_OPEN => ("xa_open", "open XA"),
                SegmentType::XA_CLOSE => ("xa_close", "close XA"),
                SegmentType::XA_START => ("xa_start", "start the branch"),
                SegmentType::XA_END => ("xa_end", "end the branch"),
                SegmentType::XA_PREPARE => ("xa_prepare", "prepare the branch"),
                SegmentType::XA_COMMIT => ("xa_commit", "commit the branch"),
                SegmentType::XA_ROLLBACK => ("xa_rollback", "roll back the branch"),
                SegmentType::XA_FORGET => ("xa_forget", "forget the branch"),
                _ => ("xa_recover", "list the prepared branches"),
            },
            Self::Sender { action, .. } => ("exactly once", action),
        }
    }

    /// The object that it names, where it has no handle.
    pub fn object_name(&self) -> Name {
        match self {
            Self::Open { od, .. } | Self::Put1 { od, .. } => od.object_name(),
            Self::Get { among: Some((members, Turn { source: Some(source), .. })), .. } => {
                members.queues[*source].1
            }
            Self::Sender { queue, .. } => *queue,
            _ => Name::BLANK,
        }
    }

    pub fn is_put_under_syncpoint(&self) -> bool {
        matches!(self, Self::Put { pmo, .. } | Self::Put1 { pmo, .. }
            if pmo.options().contains(PutOptions::SYNCPOINT))
    }

    pub fn is_waiting_get(&self) -> bool {
        matches!(self, Self::Get { gmo, .. }
            if gmo.options().contains(GetOptions::WAIT) && gmo.wait_interval() != 0)
    }

    /// Whether it may be made again on a new connection, after one that did not carry it out.
    pub fn may_repeat(&self) -> bool {
        match self {
            Self::Open { .. } | Self::Inquire { .. } | Self::Set { .. } => true,
            Self::Get { data, .. } => !data.is_touched,
            _ => false,
        }
    }

    pub(super) async fn run<S: Socket>(
        &mut self,
        driver: &mut Driver<S>,
        object: &mut Object,
    ) -> Result<Reply> {
        let mut at = Arguments::Borrowed;
        let call: &mut (dyn core::Call + Send) = match self {
            Self::Open { od, options, list } => match (core::Open::new(od, *options, object), list)
            {
                (open, Some(list)) => &mut open.with_list(list),
                (open, None) => &mut { open },
            },
            Self::Close { options } => &mut core::Close::new(object, *options),
            Self::Put { md, pmo, data, list } => {
                match (core::Put::new(object, md, pmo, data), list) {
                    (put, Some(list)) => &mut put.with_list(list),
                    (put, None) => &mut { put },
                }
            }
            Self::Put1 { od, md, pmo, data, list } => {
                match (core::Put1::new(od, md, pmo, data), list) {
                    (put, Some(list)) => &mut put.with_list(list),
                    (put, None) => &mut { put },
                }
            }
            Self::Get { md, gmo, data, .. } => {
                at = data.arguments;
                &mut core::Get::new(object, md, gmo, data)
            }
            Self::Inquire { selectors, integers, characters } => {
                &mut core::Inquire::new(object, selectors, integers, characters)
            }
            Self::Set { selectors, integers, characters } => {
                &mut core::Set::new(object, selectors, integers, characters)
            }
            Self::Stat { status } => &mut core::Stat::new(status),
            Self::Commit { waits } => {
                at = if *waits { at } else { Arguments::Gone };
                &mut core::Commit
            }
            Self::Backout => &mut core::Backout,
            Self::Disconnect => &mut core::Disconnect,
            Self::Xa(call) => call,
            Self::Sender { call, .. } => *call,
        };
        driver.run(call, at).await
    }
}

/// A get's sink, whether any data has reached it, and whether it outlives the get's future.
pub(crate) struct Destination<'a> {
    sink: &'a mut (dyn Sink + Send),
    is_touched: bool,
    pub(super) arguments: Arguments,
}

impl<'a> Destination<'a> {
    pub fn new(sink: &'a mut (dyn Sink + Send), arguments: Arguments) -> Self {
        Self { sink, is_touched: false, arguments }
    }
}

impl Sink for Destination<'_> {
    fn capacity(&self) -> usize {
        self.sink.capacity()
    }

    fn space(&mut self, offset: usize, total: usize) -> &mut [u8] {
        self.is_touched = true;
        self.sink.space(offset, total)
    }

    fn contents(&self) -> &[u8] {
        self.sink.contents()
    }
}
