//! Opening the queues that a command names.

use anyhow::{Result, ensure};
use mqlet::mqi::{CloseOptions, Name, Od, OpenOptions};
use mqlet::{Client, Queue};

/// Opens a queue, but no model: the command would act on a new queue that nobody else knows.
pub fn open_existing(client: &mut Client, name: Name, access: OpenOptions) -> Result<Queue> {
    open_described(client, Od::new().set_object_name(name), access)
}

/// As [`open_existing`], and gives the local queue that holds the messages too.
pub fn open_resolved(
    client: &mut Client,
    name: Name,
    access: OpenOptions,
) -> Result<(Queue, Name)> {
    let mut od = Od::new();
    od.set_version(3).set_object_name(name);
    let queue = open_described(client, &mut od, access | OpenOptions::RESOLVE_LOCAL_Q)?;
    Ok((queue, od.resolved_q_name()))
}

fn open_described(client: &mut Client, od: &mut Od, access: OpenOptions) -> Result<Queue> {
    let name = od.object_name();
    let queue = client.mqi().open(od, access)?;
    let is_model = queue.name() != name;
    if is_model {
        _ = client.mqi().close(&queue, CloseOptions::DELETE);
    }
    ensure!(!is_model, "{name} is a model queue, which is only a pattern for new queues");
    Ok(queue)
}
