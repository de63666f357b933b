//! The MQI's calls as values, so that one function can make, log and trace them all.

use mqlet_core::client::{self as core, Object, Reply, Sink, Source};
use mqlet_core::mqi::{
    CloseOptions, GetOptions, Gmo, Md, Name, Od, OpenOptions, Pmo, PutOptions, Selector, Sts,
};

use crate::Result;
use crate::driver::{Arguments, Driver, Socket};

/// A call and its arguments, but for the object that it is made on.
pub(crate) enum Verb<'a> {
    Open { od: &'a mut Od, options: OpenOptions },
    Close { options: CloseOptions },
    Put { md: &'a mut Md, pmo: &'a mut Pmo, data: &'a mut (dyn Source + Send) },
    Put1 { od: &'a mut Od, md: &'a mut Md, pmo: &'a mut Pmo, data: &'a mut (dyn Source + Send) },
    Get { md: &'a mut Md, gmo: &'a mut Gmo, data: Destination<'a>, arguments: Arguments },
    Inquire { selectors: &'a [Selector], integers: &'a mut [i32], characters: &'a mut [u8] },
    Set { selectors: &'a [Selector], integers: &'a [i32], characters: &'a [u8] },
    Stat { status: &'a mut Sts },
    Commit,
    Backout,
    Disconnect,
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
            Self::Commit => ("MQCMIT", "commit"),
            Self::Backout => ("MQBACK", "back out"),
            Self::Disconnect => ("MQDISC", "disconnect"),
        }
    }

    /// The object that it names, where it has no handle.
    pub fn object_name(&self) -> Name {
        match self {
            Self::Open { od, .. } | Self::Put1 { od, .. } => od.object_name(),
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
            Self::Open { od, options } => &mut core::Open::new(od, *options, object),
            Self::Close { options } => &mut core::Close::new(object, *options),
            Self::Put { md, pmo, data } => &mut core::Put::new(object, md, pmo, data),
            Self::Put1 { od, md, pmo, data } => &mut core::Put1::new(od, md, pmo, data),
            Self::Get { md, gmo, data, arguments } => {
                at = *arguments;
                &mut core::Get::new(object, md, gmo, data)
            }
            Self::Inquire { selectors, integers, characters } => {
                &mut core::Inquire::new(object, selectors, integers, characters)
            }
            Self::Set { selectors, integers, characters } => {
                &mut core::Set::new(object, selectors, integers, characters)
            }
            Self::Stat { status } => &mut core::Stat::new(status),
            Self::Commit => &mut core::Commit,
            Self::Backout => &mut core::Backout,
            Self::Disconnect => &mut core::Disconnect,
        };
        driver.run(call, at).await
    }
}

/// A get's sink, and whether any data has reached it.
pub(crate) struct Destination<'a> {
    sink: &'a mut (dyn Sink + Send),
    is_touched: bool,
}

impl<'a> Destination<'a> {
    pub fn new(sink: &'a mut (dyn Sink + Send)) -> Self {
        Self { sink, is_touched: false }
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
