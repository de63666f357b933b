//! The clients of the crate `mqlet`.

use anyhow::{Context, Result, bail};
use mqlet::mqi::Ccsid;
use mqlet::{Access, Client, Get, Message, Put, Queue, QueueSet, Settings};

use super::pairs::{self, ACKNOWLEDGE_EVERY, Consumer, Producer, Task};
use super::{batches, check_length, message};
use crate::job::{Job, NUMBERED_QUEUES, QUEUE, THREE_QUEUES, Workload, numbered_queue};
use crate::process::PATIENCE;

/// As in IBM's reports. Each has a responder, and a queue for its replies.
const REQUEST_QUEUES: usize = NUMBERED_QUEUES / 2;

/// Makes a message only when the size changes, so that no turn pays for it.
fn messages() -> impl FnMut(usize) -> std::rc::Rc<Message> {
    let mut last = std::rc::Rc::new(message(0));
    move |size| {
        if last.full_len() != size {
            last = message(size).into();
        }
        last.clone()
    }
}

pub fn blocking(settings: &Settings) -> Result<impl FnMut(Job) -> Result<()> + use<>> {
    let Station { mut client, queue } = Station::new(settings, QUEUE)?;
    let (settings, theirs) = (settings.clone(), settings.clone());
    let mut pairs = pairs::jobs(move |pair| {
        let station = || Station::new(&theirs, &numbered_queue(pair));
        Ok((station()?, station()?))
    });
    let (mut messages, mut service) = (messages(), Service::default());
    Ok(move |job @ Job { workload, size, count }| {
        let message = &*messages(size);
        let check = |got: Option<Message>| check_length(got.map(|got| got.body().len()), size);
        let repeat = |call: &mut dyn FnMut() -> Result<()>| (0..count).try_for_each(|_| call());
        match workload {
            Workload::Put => repeat(&mut || Ok(client.put(&queue, message).map(drop)?)),
            Workload::Get => repeat(&mut || check(client.get(&queue)?)),
            Workload::Pass => repeat(&mut || {
                client.put(&queue, message)?;
                check(client.get(&queue)?)
            }),
            Workload::Commit => repeat(&mut || {
                let mut transaction = client.transaction()?;
                transaction.put(&queue, message)?;
                Ok(transaction.commit()?)
            }),
            Workload::Stream { batch } => stream(&mut client, &queue, message, count, batch),
            Workload::Drain { batch } => drain(&mut client, &queue, &Get::new(), job, batch),
            Workload::GetAny { .. } => {
                let queues =
                    THREE_QUEUES.map(|name| client.open(name, Access::GET | Access::BROWSE));
                let queues = queues.into_iter().collect::<Result<Vec<_>, _>>()?;
                let (set, get) = (QueueSet::new(&queues), Get::new());
                repeat(&mut || check(client.get_any(&set, &get)?.map(|(_, got)| got)))
            }
            Workload::GetText | Workload::GetConverted => {
                let converts = workload == Workload::GetConverted;
                let get = if converts { Get::new().convert(Ccsid::UTF_8) } else { Get::new() };
                repeat(&mut || {
                    let got = client.get_with(&queue, &get)?.context("no message came")?;
                    let length = if converts { got.body().len() } else { got.text()?.len() };
                    check_length(Some(length), size / 2 * 3)
                })
            }
            Workload::Request { connections } => {
                service.connect(&settings, connections)?;
                service.run(message, count)
            }
            _ => pairs(job),
        }
    })
}

pub fn tokio(settings: &Settings) -> Result<impl FnMut(Job) -> Result<()> + use<>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut client = runtime.block_on(mqlet::tokio::Client::connect(settings))?;
    let queue = runtime.block_on(client.open(QUEUE, Access::PUT | Access::GET))?;
    Ok(move |Job { workload, size, count }| {
        let message = message(size);
        let check = |got: Option<Message>| check_length(got.map(|got| got.body().len()), size);
        runtime.block_on(async {
            for length in batches(count, workload.batch()) {
                match workload {
                    Workload::Put => _ = client.put(&queue, &message).await?,
                    Workload::Get => check(client.get(&queue).await?)?,
                    Workload::Drain { .. } => {
                        let mut transaction = client.transaction().await?;
                        for _ in 0..length {
                            check(transaction.get(&queue).await?)?;
                        }
                        transaction.commit().await?;
                    }
                    _ => bail!("this client lacks the workload"),
                }
            }
            Ok(())
        })
    })
}

pub fn stream(
    client: &mut Client,
    queue: &Queue,
    message: impl mqlet::Outgoing,
    count: usize,
    batch: usize,
) -> Result<()> {
    for length in batches(count, batch) {
        let mut transaction = client.transaction()?;
        for _ in 0..length {
            transaction.put_with(queue, &message, Put::new().asynchronous())?;
        }
        transaction.commit()?;
    }
    Ok(())
}

fn drain(client: &mut Client, queue: &Queue, get: &Get, job: Job, batch: usize) -> Result<()> {
    for length in batches(job.count, batch) {
        let mut transaction = client.transaction()?;
        for _ in 0..length {
            check_length(transaction.get_with(queue, get)?.map(|got| got.body().len()), job.size)?;
        }
        transaction.commit()?;
    }
    Ok(())
}

/// A connection with one queue.
struct Station {
    client: Client,
    queue: Queue,
}

impl Station {
    fn new(settings: &Settings, queue: &str) -> Result<Self> {
        let mut client = Client::connect(settings)?;
        let queue = client.open(queue, Access::PUT | Access::GET)?;
        Ok(Self { client, queue })
    }
}

impl Producer for Station {
    /// Bytes make a persistent message, so a commit that succeeds vouches for every put.
    fn send(&mut self, body: &[u8], count: usize) -> Result<()> {
        match count {
            1 => Ok(self.client.put(&self.queue, body).map(drop)?),
            _ => stream(&mut self.client, &self.queue, body, count, count),
        }
    }
}

impl Consumer for Station {
    fn receive(&mut self, job: Job) -> Result<()> {
        drain(&mut self.client, &self.queue, &Get::new().wait(PATIENCE), job, ACKNOWLEDGE_EVERY)
    }
}

/// Requesters and responders, each with a request queue and the queue for its replies.
#[derive(Default)]
struct Service {
    requesters: Vec<(Station, Queue)>,
    responders: Vec<(Station, Queue)>,
}

impl Service {
    fn connect(&mut self, settings: &Settings, requesters: usize) -> Result<()> {
        let connect = |index| {
            let mut station = Station::new(settings, &numbered_queue(index % REQUEST_QUEUES))?;
            let replies = numbered_queue(REQUEST_QUEUES + index % REQUEST_QUEUES);
            let replies = station.client.open(&replies, Access::PUT | Access::GET)?;
            Ok((station, replies))
        };
        if self.requesters.len() != requesters {
            let responders = requesters.min(REQUEST_QUEUES);
            self.requesters = (0..requesters).map(connect).collect::<Result<_>>()?;
            self.responders = (0..responders).map(connect).collect::<Result<_>>()?;
        }
        Ok(())
    }

    fn run(&mut self, message: &Message, count: usize) -> Result<()> {
        let (requesters, mut tasks) = (self.requesters.len(), Vec::<Task>::new());
        for (index, (Station { client, queue }, replies)) in self.responders.iter_mut().enumerate()
        {
            let requests = count * (requesters - index).div_ceil(REQUEST_QUEUES);
            tasks.push(Box::new(move || {
                (0..requests).try_for_each(|_| {
                    let request = client.get_wait(queue, PATIENCE)?.context("no request came")?;
                    let reply = Message::new(request.body()).with_persistence(false);
                    Ok(client.put(replies, reply.with_correl_id(request.id())).map(drop)?)
                })
            }));
        }
        for (Station { client, queue }, replies) in &mut self.requesters {
            tasks.push(Box::new(move || {
                (0..count).try_for_each(|_| {
                    let reply = client.request(queue, replies, message, PATIENCE)?;
                    check_length(reply.map(|reply| reply.body().len()), message.full_len())
                })
            }));
        }
        pairs::run_together(tasks)
    }
}
