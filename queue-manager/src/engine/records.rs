//! The records in the store, and starting from them. A change here needs a new format number in
//! the disk store.

use bytes::Bytes;
use mqlet_core::layout::{Structure, Text};
use mqlet_core::mqi::{Md, Name, ObjectType, Selector};
use mqlet_core::xa::Xid;
use serde::{Deserialize, Serialize};

use super::catalog::ObjectId;
use super::queue::{Body, Key, Message};
use super::unit::{Action, Step, Unit};
use super::xa::Branch;
use super::{Engine, Timestamp, ensure};
use crate::objects::attributes::{MAX_PRIORITY, QMID};
use crate::objects::{Authority, AuthorityRecord, Kind, Object, Value, defaults};
use crate::store::{Change, StoreError, Table};

const DEFAULT_NAME: Name = Name::literal("QM1");

#[derive(Serialize, Deserialize)]
struct ObjectRecord<'a> {
    kind: u8,
    name: &'a [u8],
    creator: Option<&'a [u8]>,
    values: Vec<(i32, ValueRecord<'a>)>,
}

#[derive(Serialize, Deserialize)]
enum ValueRecord<'a> {
    Int(i32),
    Text(&'a str),
    Names(#[serde(borrow)] Vec<&'a [u8]>),
}

#[derive(Serialize, Deserialize)]
struct GrantRecord<'a> {
    user: &'a [u8],
    object_type: i32,
    profile: &'a [u8],
    authority: u32,
}

/// The descriptor's canonical bytes follow it.
#[derive(Serialize, Deserialize)]
struct MessageRecord {
    queue: u64,
    length: usize,
    expires: Option<u64>,
}

/// A prepared branch. The messages that it put or got are stored like any other, and are taken
/// off their queues again at the start.
#[derive(Serialize, Deserialize)]
struct BranchRecord<'a> {
    #[serde(borrow)]
    xid: (i32, &'a [u8], &'a [u8]),
    /// Whether it is a put, the queue and the message.
    steps: Vec<(bool, u64, u64)>,
    triggers: Vec<u64>,
}

fn change(table: Table, key: u64, record: &impl Serialize, tail: &[u8]) -> Change {
    let bytes = Vec::with_capacity(size_of_val(record) + tail.len());
    let mut bytes = postcard::to_extend(record, bytes).expect("a vector takes any record");
    bytes.extend_from_slice(tail);
    Change { table, key, value: Some(bytes.into()) }
}

pub(super) fn object(id: ObjectId, object: &Object) -> Change {
    let values = object.values.iter().map(|(selector, value)| match value {
        Value::Int(int) => (selector.0, ValueRecord::Int(*int)),
        Value::Text(text) => (selector.0, ValueRecord::Text(text)),
        Value::Names(all) => {
            (selector.0, ValueRecord::Names(all.iter().map(Name::as_bytes).collect()))
        }
    });
    let record = ObjectRecord {
        kind: object.kind as u8,
        name: object.name.as_bytes(),
        creator: object.creator.as_ref().map(Text::as_bytes),
        values: values.collect(),
    };
    change(Table::Objects, id.0, &record, &[])
}

pub(super) fn no_object(id: ObjectId) -> Change {
    Change { table: Table::Objects, key: id.0, value: None }
}

fn read_object(bytes: &[u8]) -> Option<Object> {
    let record: ObjectRecord<'_> = postcard::from_bytes(bytes).ok()?;
    let values = record.values.into_iter().map(|(selector, value)| {
        let value = match value {
            ValueRecord::Int(int) => Value::Int(int),
            ValueRecord::Text(text) => Value::Text(text.to_owned()),
            ValueRecord::Names(all) => {
                Value::Names(all.into_iter().map(Name::from_field).collect())
            }
        };
        (Selector(selector), value)
    });
    Some(Object {
        kind: *Kind::ALL.iter().find(|&&kind| kind as u8 == record.kind)?,
        name: Name::from_field(record.name),
        creator: record.creator.map(Text::from_field),
        values: values.collect(),
    })
}

/// All of them are one record.
pub(super) fn authorities(all: &[AuthorityRecord]) -> Change {
    let grants = all.iter().map(|record| GrantRecord {
        user: record.user.as_bytes(),
        object_type: record.object_type.0,
        profile: record.profile.as_bytes(),
        authority: record.authority.bits(),
    });
    change(Table::Authorities, 0, &grants.collect::<Vec<_>>(), &[])
}

fn read_authorities(bytes: &[u8]) -> Option<Vec<AuthorityRecord>> {
    let grants: Vec<GrantRecord<'_>> = postcard::from_bytes(bytes).ok()?;
    let records = grants.into_iter().map(|grant| AuthorityRecord {
        user: Text::from_field(grant.user),
        object_type: ObjectType(grant.object_type),
        profile: Name::from_field(grant.profile),
        authority: Authority::from_bits_retain(grant.authority),
    });
    Some(records.collect())
}

pub(super) fn message(queue: ObjectId, key: Key, message: &Message) -> Change {
    let expires = message.expires.map(|time| time.0);
    let record = MessageRecord { queue: queue.0, length: message.length, expires };
    change(Table::Messages, key.0, &record, message.md.as_bytes())
}

/// Stands in for a message whose data is written before its commit. A restart removes both.
pub(super) fn uncommitted(key: Key) -> Change {
    Change { table: Table::Messages, key: key.0, value: Some(Bytes::new()) }
}

/// `None` if there is nothing to write.
pub(super) fn body(key: Key, message: &Message) -> Option<Change> {
    let Body::Unwritten(data) = &message.body else { return None };
    Some(Change { table: Table::Bodies, key: key.0, value: Some(data.clone()) })
}

pub(super) fn no_message(key: Key) -> [Change; 2] {
    [Table::Messages, Table::Bodies].map(|table| Change { table, key: key.0, value: None })
}

fn read_message(bytes: &[u8]) -> Option<(ObjectId, Box<Message>)> {
    let (record, descriptor) = postcard::take_from_bytes::<MessageRecord>(bytes).ok()?;
    let mut md = Md::new();
    md.as_bytes_mut().copy_from_slice(<&[u8; Md::LEN]>::try_from(descriptor).ok()?);
    let expires = record.expires.map(Timestamp);
    let message = Message { md, length: record.length, expires, body: Body::Stored };
    Some((ObjectId(record.queue), Box::new(message)))
}

pub(super) fn branch(
    number: u64,
    xid: &Xid,
    steps: impl Iterator<Item = Step>,
    triggers: &[ObjectId],
) -> Change {
    let record = BranchRecord {
        xid: (xid.format_id(), xid.global_id(), xid.branch_qualifier()),
        steps: steps.map(|step| (step.action == Action::Put, step.queue.0, step.key.0)).collect(),
        triggers: triggers.iter().map(|queue| queue.0).collect(),
    };
    change(Table::Branches, number, &record, &[])
}

pub(super) fn no_branch(number: u64) -> Change {
    Change { table: Table::Branches, key: number, value: None }
}

fn damaged(table: Table, key: u64) -> StoreError {
    StoreError::Damaged(format!("record {key} of table {table:?} makes no sense"))
}

impl Engine {
    pub(super) fn recover(&mut self) -> Result<(), StoreError> {
        let mut objects = Vec::new();
        self.storage.store.scan(Table::Objects, &mut |key, bytes| {
            objects.push((ObjectId(key), read_object(bytes).ok_or(damaged(Table::Objects, key))?));
            Ok(())
        })?;
        self.storage.store.scan(Table::Authorities, &mut |key, bytes| {
            self.catalog.authorities =
                read_authorities(bytes).ok_or(damaged(Table::Authorities, key))?;
            Ok(())
        })?;
        match objects.first() {
            None => objects = self.create_defaults()?,
            Some((ObjectId::QUEUE_MANAGER, Object { name, .. })) => {
                let is_wanted = self.config.name.is_none_or(|wanted| wanted == *name);
                ensure(is_wanted, StoreError::OtherQueueManager(*name))?;
            }
            Some(_) => return Err(damaged(Table::Objects, ObjectId::QUEUE_MANAGER.0)),
        }
        for (id, object) in objects {
            self.ids.skip_serials(id.0).ok_or_else(|| damaged(Table::Objects, id.0))?;
            self.install(id, object);
        }
        self.ids.set_name(self.name());
        self.recover_messages()?;
        self.recover_branches()
    }

    fn create_defaults(&mut self) -> Result<Vec<(ObjectId, Object)>, StoreError> {
        let name = self.config.name.unwrap_or(DEFAULT_NAME);
        let mut objects: Vec<_> = (0..).map(ObjectId).zip(defaults::objects(name)).collect();
        objects.iter_mut().for_each(|(_, object)| self.stamp(object, None));
        let (date, time) = self.clock.now.attribute_texts();
        // IBM's ends with the time, but senders that count on it must tell apart two queue
        // managers that were made in the same second.
        let identifier = format!("{:.11}_{date}_{time}_{:016X}", name.to_string(), self.ids.run);
        objects[0].1.set(QMID, identifier.as_str());
        self.catalog.authorities = defaults::authorities();
        let changes = objects.iter().map(|(id, definition)| object(*id, definition));
        self.storage.write(changes.chain([authorities(&self.catalog.authorities)]))?;
        Ok(objects)
    }

    fn recover_messages(&mut self) -> Result<(), StoreError> {
        let mut leftovers = Vec::new();
        self.storage.store.scan(Table::Messages, &mut |number, bytes| {
            let (key, damage) = (Key(number), || damaged(Table::Messages, number));
            self.ids.skip_serials(key.serial()).ok_or_else(damage)?;
            if bytes.is_empty() {
                leftovers.extend(no_message(key));
                return Ok(());
            }
            let has_priority = (0..=MAX_PRIORITY).contains(&key.priority());
            let (id, message) = read_message(bytes).filter(|_| has_priority).ok_or_else(damage)?;
            let queue = self.queues.get_mut(&id).ok_or_else(damage)?;
            self.expiries.extend(message.expires.map(|time| (time, id, key)));
            queue.count(key);
            queue.insert(key, message);
            Ok(())
        })?;
        leftovers.into_iter().for_each(|change| self.storage.write_later(change));
        Ok(())
    }

    fn recover_branches(&mut self) -> Result<(), StoreError> {
        let mut records = Vec::new();
        self.storage.store.scan(Table::Branches, &mut |number, bytes| {
            records.push((number, bytes.to_vec()));
            Ok(())
        })?;
        records.into_iter().try_for_each(|(number, bytes)| {
            self.ids.skip_serials(number).ok_or_else(|| damaged(Table::Branches, number))?;
            self.recover_branch(number, &bytes).ok_or(damaged(Table::Branches, number))
        })
    }

    fn recover_branch(&mut self, number: u64, bytes: &[u8]) -> Option<()> {
        let BranchRecord { xid, steps, triggers } = postcard::from_bytes(bytes).ok()?;
        let triggers = triggers.into_iter().map(ObjectId).collect();
        let mut unit = Unit { is_syncpoint: true, triggers, ..Unit::default() };
        for (is_put, queue, key) in steps {
            let (queue, key) = (ObjectId(queue), Key(key));
            self.queues.get(&queue)?.get(key)?;
            self.take(&mut unit, queue, key);
            if is_put {
                unit.steps.last_mut()?.action = Action::Put;
                self.queues.get_mut(&queue)?.count(key);
            }
        }
        let xid = Xid::new(xid.0, xid.1, xid.2).ok()?;
        self.branches.insert(xid, Branch::prepared(unit, number)).is_none().then_some(())
    }
}
