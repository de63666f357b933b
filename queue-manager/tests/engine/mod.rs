//! The engine, driven directly. Expected results are those of IBM's MQI reference.

mod calls;
mod groups;
mod limits;
mod model;
mod options;
mod reports;
mod restart;
mod routes;
mod xa;

use bytes::Bytes;
use mqlet_core::layout::Text;
use mqlet_core::mqi::*;
use mqlet_qmgr::engine::{Config, ConnectionId, Engine, Reply, Timestamp};
use mqlet_qmgr::objects::{ADMIN_USER, Attribute, Kind, Value};
use mqlet_qmgr::store::{NoStore, Store};

const Q1: &str = "DEV.QUEUE.1";
const Q2: &str = "DEV.QUEUE.2";
const START: Timestamp = Timestamp(1_700_000_000_120);
const ALL: OpenOptions = OpenOptions(0x2 | 0x8 | 0x10 | 0x20 | 0x40);
const EMPTY: Result<Bytes, Reason> = Err(Reason::NO_MSG_AVAILABLE);

type Queue = (ConnectionId, Handle);

/// An engine whose calls return once they are settled.
struct Rig(Engine);

fn name(text: &str) -> Name {
    Name::literal(text)
}

fn md() -> Md {
    Md::new().set_version(2).clone()
}

fn persistent() -> Md {
    md().set_persistence(Persistence::PERSISTENT).clone()
}

impl Rig {
    fn new() -> Self {
        Self::on(NoStore)
    }

    /// Without a cache, so that every persistent message is read from the store.
    fn on(store: impl Store + 'static) -> Self {
        Self(Engine::start(Config { cache_bytes: 0, ..Config::new(1) }, store, START).unwrap())
    }

    fn define(&mut self, kind: Kind, object: &str, values: &[(&'static Attribute, Value)]) {
        self.0.define(kind, name(object), None, values, true).unwrap();
    }

    fn mqsc(&mut self, script: &str) -> &mut Self {
        let report = mqlet_qmgr::mqsc::run(&mut self.0, script.as_bytes()).unwrap();
        assert_eq!(report.notes, []);
        self
    }

    fn open_as(&mut self, queue: &str, options: OpenOptions) -> Result<Queue, Reason> {
        let id = self.0.connect_as(ADMIN_USER, Text::BLANK, ApplType::UNIX);
        Ok((id, self.0.open(id, Od::new().set_object_name(name(queue)), options)?.value))
    }

    fn open(&mut self, queue: &str) -> Queue {
        self.open_as(queue, ALL).unwrap()
    }

    fn open_on(&mut self, id: ConnectionId, queue: &str, options: OpenOptions) -> Queue {
        (id, self.0.open(id, Od::new().set_object_name(name(queue)), options).unwrap().value)
    }

    fn settle<T>(&mut self, reply: Reply<T>) -> Result<Reply<T>, Reason> {
        let settled = self.0.flush().unwrap();
        let result = |ticket| settled.iter().find(|it| it.ticket == ticket).unwrap().result;
        reply.ticket.map_or(Ok(()), result).map(|()| reply)
    }

    fn put_with(
        &mut self,
        to: Queue,
        md: &mut Md,
        options: PutOptions,
        data: &[u8],
    ) -> Result<Reason, Reason> {
        let reply = self.0.put(
            to.0,
            to.1,
            md,
            Pmo::new().set_options(options),
            Bytes::copy_from_slice(data),
        )?;
        Ok(self.settle(reply)?.warning)
    }

    fn put(&mut self, to: Queue, md: &mut Md, data: &str) {
        assert_eq!(self.put_with(to, md, PutOptions::NONE, data.as_bytes()), Ok(Reason::NONE));
    }

    fn get_with(&mut self, from: Queue, md: &mut Md, options: GetOptions) -> Result<Bytes, Reason> {
        let mut gmo = Gmo::new();
        gmo.set_version(3).set_options(options).set_wait_interval(UNLIMITED);
        let reply = self.0.get(from.0, from.1, md, &mut gmo, usize::MAX)?;
        Ok(self.settle(reply)?.value.data)
    }

    fn get(&mut self, from: Queue, options: GetOptions) -> Result<Bytes, Reason> {
        self.get_with(from, &mut md(), options)
    }

    fn drain(&mut self, from: Queue, options: GetOptions) -> Vec<Bytes> {
        std::iter::from_fn(|| self.get(from, options).ok()).collect()
    }

    fn commit(&mut self, on: Queue) -> Result<(), Reason> {
        let reply = self.0.commit(on.0)?;
        self.settle(reply).map(drop)
    }

    fn end_unit(&mut self, on: Queue, commits: bool) {
        if commits { self.commit(on).unwrap() } else { _ = self.0.back_out(on.0).unwrap() }
    }

    /// Empties a queue by a connection of its own.
    fn take_all(&mut self, queue: &str) -> Vec<(Md, Bytes)> {
        self.0.flush().unwrap();
        let queue = self.open(queue);
        let next = || {
            let mut md = md();
            self.get_with(queue, &mut md, GetOptions::NONE).ok().map(|data| (md, data))
        };
        let all = std::iter::from_fn(next).collect();
        self.0.abort(queue.0);
        all
    }

    fn depth(&mut self, of: Queue) -> i32 {
        self.0.inquire(of.0, of.1, &[Selector::IA_CURRENT_Q_DEPTH], 1, 0).unwrap().value.ints[0]
    }

    fn woken(&mut self) -> Vec<Queue> {
        std::iter::from_fn(|| self.0.next_woken()).collect()
    }
}
