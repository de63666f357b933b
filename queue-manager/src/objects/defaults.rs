//! What a new queue manager starts with: the objects and authorities of IBM's developer container.

use mqlet_core::mqi::{DefinitionType, Name, ObjectType};

use super::attributes::{
    CERTIFICATE_OPTIONAL, COMMANDQ, DEADQ, MAXDEPTH, MCAUSER, MODEL_DEFTYPE, SSLCAUTH, VERSION,
};
use super::{APP_USER, Authority, AuthorityRecord, Kind, Object};

pub(crate) const COMMAND_QUEUE: &str = "SYSTEM.ADMIN.COMMAND.QUEUE";
const DEAD_LETTER_QUEUE: &str = "DEV.DEAD.LETTER.QUEUE";
const JMS_MODEL_QUEUE: &str = "SYSTEM.JMS.TEMPQ.MODEL";

pub(crate) fn objects(queue_manager: Name) -> Vec<Object> {
    let object = |kind, name: &str| Object::new(kind, Name::literal(name));
    let mut objects = vec![
        Object::new(Kind::QueueManager, queue_manager)
            .set(DEADQ, DEAD_LETTER_QUEUE)
            .set(COMMANDQ, COMMAND_QUEUE)
            .set(VERSION, "09040000")
            .clone(),
        object(Kind::Channel, "DEV.APP.SVRCONN")
            .set(MCAUSER, "app")
            .set(SSLCAUTH, CERTIFICATE_OPTIONAL)
            .clone(),
        object(Kind::Channel, "DEV.ADMIN.SVRCONN")
            .set(MCAUSER, "admin")
            .set(SSLCAUTH, CERTIFICATE_OPTIONAL)
            .clone(),
        object(Kind::LocalQueue, COMMAND_QUEUE).set(MAXDEPTH, 3000).clone(),
        object(Kind::ModelQueue, JMS_MODEL_QUEUE)
            .set(MODEL_DEFTYPE, DefinitionType::PERMANENT_DYNAMIC.0)
            .clone(),
    ];
    let local = [
        "DEV.QUEUE.1",
        "DEV.QUEUE.2",
        "DEV.QUEUE.3",
        DEAD_LETTER_QUEUE,
        "SYSTEM.DEAD.LETTER.QUEUE",
        "SYSTEM.DEFAULT.INITIATION.QUEUE",
    ];
    let models =
        ["DEV.APP.MODEL.QUEUE", "SYSTEM.MQEXPLORER.REPLY.MODEL", "SYSTEM.MQSC.REPLY.QUEUE"];
    objects.extend(local.map(|name| object(Kind::LocalQueue, name)));
    objects.extend(models.map(|name| object(Kind::ModelQueue, name)));
    objects.extend(Kind::ALL.iter().filter_map(|&kind| Some(object(kind, kind.template()?))));
    objects
}

pub(crate) fn authorities() -> Vec<AuthorityRecord> {
    let record = |object_type, profile: &str, authority| AuthorityRecord {
        user: APP_USER,
        object_type,
        profile: Name::literal(profile),
        authority,
    };
    let messaging = Authority::BROWSE | Authority::GET | Authority::PUT | Authority::INQ;
    // Beyond IBM's grants: the models that JMS makes temporary queues from.
    let queues = ["DEV.**", JMS_MODEL_QUEUE].into_iter().chain(Kind::ModelQueue.template());
    queues
        .map(|profile| record(ObjectType::Q, profile, messaging))
        .chain([record(ObjectType::Q_MGR, "", Authority::CONNECT | Authority::INQ)])
        .collect()
}
