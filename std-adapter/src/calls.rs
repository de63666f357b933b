//! The calls that the blocking client and tokio's share, each stated once.

use std::time::Duration;

use mqlet_core::client::{Agreement, DistributionList, Peer, Reply, Sink, Source, UnitOfWork};
use mqlet_core::mqi::{
    CloseOptions, GetOptions, Gmo, Handle, Id, Md, ObjectType, Od, OpenOptions, Pmo, Selector, Sts,
};

use crate::channel::{Destination, Verb};
use crate::driver::Arguments;
use crate::exactly_once::Sender;
use crate::session::{Target, lock};
use crate::settings::Endpoint;
use crate::{
    Attribute, Get, Message, Mqi, Object, Outgoing, Put, Queue, QueueList, QueueSet, Result,
    Transaction, blocking,
};

/// What cancelling a future does, for the docs of tokio's calls.
#[cfg(feature = "tokio")]
macro_rules! cancelling {
    (harmless) => {
        "It is safe: nothing changes, and the connection stays usable."
    };
    (get) => {
        "It is safe: the connection stays usable, and a message that was on its way is kept for \
         the next get from that queue. It stays under syncpoint until then, so it goes back to its \
         queue if the client ends. In a transaction, a commit before that get backs out instead."
    };
    (put) => {
        "Half-way through writing, it closes the connection and the put is not done. Once all is \
         written the put goes ahead, and [`cancelled_result`](crate::tokio::Client::cancelled_result) \
         tells how it ended. Either way, a transaction that it was part of can only back out."
    };
    (goes_ahead) => {
        "Once the request is written it goes ahead, and the connection stays usable. \
         [`cancelled_result`](crate::tokio::Client::cancelled_result) tells how it ended."
    };
    (closes) => {
        "It closes the connection, and the queue manager backs out."
    };
    ($text:literal) => {
        $text
    };
}

#[cfg(feature = "tokio")]
pub(crate) use cancelling;

/// Makes each entry a method of both clients. Its body runs on the locked session, and its
/// attribute says what cancelling the future does.
macro_rules! calls {
    ($blocking:ty, $tokio:ty, |$session:ident| $client:expr; $(
        $(#[doc = $doc:literal])*
        #[cancel($cancel:tt)]
        fn $name:ident([$($receiver:tt)*] $(, $argument:ident: $type:ty)*) -> $output:ty $body:block
    )*) => {
        impl $blocking {$(
            $(#[doc = $doc])*
            pub fn $name($($receiver)* $(, $argument: $type)*) -> $output {
                $client.run(async |$session| $body)
            }
        )*}

        #[cfg(feature = "tokio")]
        impl $tokio {$(
            $(#[doc = $doc])*
            #[doc = concat!("\n# Cancelling\n\n", cancelling!($cancel))]
            pub async fn $name($($receiver)* $(, $argument: $type)*) -> $output {
                let queued = $client.queue_up();
                let mut locked = $client.lock().await;
                let mut entered = $client.enter(&mut locked);
                let $session = &mut *entered.session;
                $session.tidy().await;
                queued.begin();
                entered.is_in_call = true;
                let output: $output = async { $body }.await;
                entered.is_in_call = false;
                output
            }
        )*}
    };
}

pub(crate) use calls;

calls! {
    blocking::Client, crate::tokio::Client, |session| self;

    /// Opens a queue. Opening a model queue makes a new queue, whose name the handle tells.
    #[cancel(harmless)]
    fn open([&mut self], name: &str, access: impl Into<OpenOptions>) -> Result<Queue> {
        session.open_named(self.owner(), ObjectType::Q, name, access.into()).await
    }

    /// Opens an object of any kind. The queue manager's name may be left empty.
    #[cancel(harmless)]
    fn open_object([&mut self], kind: ObjectType, name: &str, access: impl Into<OpenOptions>)
        -> Result<Object>
    {
        session.open_named(self.owner(), kind, name, access.into()).await
    }

    /// Closes a queue, as dropping it does, and says how that went. The reply warns of a group or
    /// a segmented message that was left unfinished: 2241 or 2242.
    #[cancel("The queue is closed all the same.")]
    fn close([&mut self], queue: Queue) -> Result<Reply> {
        session.close(&queue, CloseOptions::NONE).await
    }

    /// Puts a [`Message`], text or bytes, and gives the message's id.
    #[cancel(put)]
    fn put([&mut self], queue: &Queue, message: impl Outgoing) -> Result<Id> {
        session.put(Target::Open(queue), message.outgoing(), Put::new()).await
    }

    /// As [`put`](Self::put), with options.
    #[cancel(put)]
    fn put_with([&mut self], queue: &Queue, message: impl Outgoing, put: Put<'_>) -> Result<Id> {
        session.put(Target::Open(queue), message.outgoing(), put).await
    }

    /// Opens a queue, puts one message and closes the queue, in one round trip.
    #[cancel(put)]
    fn put1([&mut self], queue: &str, message: impl Outgoing) -> Result<Id> {
        session.put1(queue, message.outgoing()).await
    }

    /// Opens a distribution list. It fails unless every queue opens.
    #[cancel(harmless)]
    fn open_list([&mut self], queues: &[&str]) -> Result<QueueList> {
        session.open_list(self.owner(), queues).await
    }

    /// Puts one message on each queue of a list, and gives each queue's result. For all or none,
    /// make it in a transaction and back out if one failed.
    #[cancel(put)]
    fn put_list([&mut self], list: &QueueList, message: impl Outgoing) -> Result<Vec<Result<Id>>> {
        session.put_list(list, message.outgoing()).await
    }

    /// Takes an [exactly-once](crate::exactly_once) sender's lock, and learns what has arrived.
    /// `last` is the highest number that its store has given out. A failure closes the connection.
    #[cancel("The connection closes, now or at the sender's next call. Resume again.")]
    fn resume_sender([&mut self], sender: &mut Sender, last: u64) -> Result<()> {
        session.resume_sender(sender, last).await
    }

    /// Adds message `number` to the sender's batch, as a persistent message that never expires.
    /// Numbers must rise. After 2003, go on from [`Sender::last_put`]; after any error that closed
    /// the connection, resume.
    #[cancel("The connection closes, now or at the sender's next call. Resume again.")]
    fn put_numbered([&mut self], sender: &mut Sender, number: u64, message: impl Outgoing)
        -> Result<Id>
    {
        session.put_numbered(sender, number, message.outgoing()).await
    }

    /// Commits the sender's batch, with any other work of the connection. A failure closes the
    /// connection, and the next resume tells whether the batch arrived.
    #[cancel("The connection closes, now or at the sender's next call. Resume again.")]
    fn commit_batch([&mut self], sender: &mut Sender) -> Result<()> {
        session.commit_batch(sender).await
    }

    /// How the [asynchronous](Put::asynchronous) puts since the last such call went.
    #[cancel("The connection stays usable, but the counts so far are lost.")]
    fn put_status([&mut self]) -> Result<Sts> {
        session.put_status().await
    }

    /// Takes the next message, or gives `None` at once if the queue has none.
    #[cancel(get)]
    fn get([&mut self], queue: &Queue) -> Result<Option<Message>> {
        session.get(queue, &Get::new()).await
    }

    /// Takes the next message, or gives `None` if none comes within `wait`.
    #[cancel(get)]
    fn get_wait([&mut self], queue: &Queue, wait: Duration) -> Result<Option<Message>> {
        session.get(queue, &Get::new().wait(wait)).await
    }

    /// Takes or browses the message that `get` selects, or gives `None` if there is none.
    #[cancel(get)]
    fn get_with([&mut self], queue: &Queue, get: &Get) -> Result<Option<Message>> {
        session.get(queue, get).await
    }

    /// Takes a message from whichever queue of the set has one, and gives that queue's place in the
    /// set with it. An error names its queue, if it belongs to one.
    #[cancel(get)]
    fn get_any([&mut self], set: &QueueSet, get: &Get) -> Result<Option<(usize, Message)>> {
        session.get_any(set, get).await
    }

    /// Lets others see the message that a browse [locked](Get::lock).
    #[cancel("The message may or may not be unlocked. The connection stays usable.")]
    fn unlock([&mut self], queue: &Queue) -> Result<()> {
        let mut get = Get::new();
        get.gmo.set_options(GetOptions::UNLOCK);
        session.get(queue, &get).await.map(drop)
    }

    /// Puts a request on `queue`, and waits for its reply on `replies`. `None` means that the
    /// request is out and no reply has come yet. An error after the put is in doubt.
    #[cancel("As for a put, and then as for a get. \
              [`cancelled_result`](crate::tokio::Client::cancelled_result) tells how the put ended.")]
    fn request([&mut self], queue: &Queue, replies: &Queue, message: impl Outgoing, wait: Duration)
        -> Result<Option<Message>>
    {
        session.request(queue, replies, message, wait).await
    }

    /// Puts the reply to `request` where that asks, with the ids and the persistence that it asks.
    #[cancel(put)]
    fn reply([&mut self], request: &Message, reply: impl Outgoing) -> Result<Id> {
        session.reply(request.descriptor(), reply.outgoing()).await
    }

    /// Reads attributes of an object, in the order of their selectors.
    #[cancel("Nothing changes. The connection stays usable, unless the answer was half read.")]
    fn inquire([&mut self], object: &Object, selectors: &[Selector]) -> Result<Vec<Attribute>> {
        session.inquire(object, selectors).await
    }

    /// How many messages are on a queue opened with [`Access::INQUIRE`](crate::Access::INQUIRE).
    #[cancel(harmless)]
    fn depth([&mut self], queue: &Queue) -> Result<u32> {
        session.depth(queue).await
    }

    /// Changes attributes of a queue: all of them, or none.
    #[cancel(goes_ahead)]
    fn set([&mut self], queue: &Queue, attributes: &[(Selector, Attribute)]) -> Result<()> {
        session.set(queue, attributes).await
    }

    /// The queue manager at the other end.
    #[cancel(harmless)]
    fn peer([&self]) -> Peer {
        session.channel.peer.clone()
    }

    /// The endpoint that answered.
    #[cancel(harmless)]
    fn endpoint([&self]) -> Endpoint {
        session.channel.settings.endpoints[session.channel.endpoint].clone()
    }

    /// The terms of the channel.
    #[cancel(harmless)]
    fn agreement([&self]) -> Agreement {
        session.channel.driver.connection.agreement().clone()
    }

    /// Whether the connection is up, as far as can be told without asking the other end.
    #[cancel(harmless)]
    fn is_connected([&self]) -> bool {
        session.channel.driver.idle().await;
        session.channel.driver.connection.is_connected()
    }

    /// Ends the connection in good order. As MQDISC does, it commits a unit of work that
    /// [`mqi`](Self::mqi) calls left open.
    #[cancel("The connection closes. Once MQDISC is written, its commit goes ahead.")]
    fn disconnect([self]) -> Result<()> {
        session.disconnect().await
    }
}

calls! {
    Mqi<'_, blocking::Client>, Mqi<'_, crate::tokio::Client>, |session| self.client;

    /// MQOPEN. The queue manager fills in `od`.
    #[cancel(harmless)]
    fn open([&mut self], od: &mut Od, options: OpenOptions) -> Result<Object> {
        session.open(self.client.owner(), od, options, None).await
    }

    /// MQOPEN of a distribution list. [`Object::warning`] tells if only some of its queues opened.
    #[cancel(harmless)]
    fn open_list([&mut self], od: &mut Od, options: OpenOptions, list: DistributionList<'_>)
        -> Result<Object>
    {
        session.open(self.client.owner(), od, options, Some(list)).await
    }

    /// MQCLOSE. Once it has succeeded, calls on `object` fail with 2019.
    #[cancel("Once it has begun it goes ahead, and closes the object even if that cannot be \
              deleted. [`cancelled_result`](crate::tokio::Client::cancelled_result) tells how it \
              ended.")]
    fn close([&mut self], object: &Object, options: CloseOptions) -> Result<Reply> {
        session.close(object, options).await
    }

    /// The queue manager's number for an object, as [`Pmo::set_context`] takes it.
    #[cancel(harmless)]
    fn handle([&mut self], object: &Object) -> Result<Handle> {
        session.channel.handle(object.key)
    }

    /// MQPUT. `data` is a reference to bytes, or a stream. A stream that gives no data fails the
    /// call, and closes the connection if some was sent.
    #[cancel(put)]
    fn put([&mut self], queue: &Queue, md: &mut Md, pmo: &mut Pmo, data: impl Source + Send)
        -> Result<Reply>
    {
        let verb = Verb::Put { md, pmo, data: &mut { data }, list: None };
        session.channel.call(Some(queue.key), verb).await
    }

    /// MQPUT to a distribution list, with a record and a result for each of its queues.
    #[cancel(put)]
    fn put_list(
        [&mut self], object: &Object, md: &mut Md, pmo: &mut Pmo, data: impl Source + Send,
        list: DistributionList<'_>
    ) -> Result<Reply> {
        let verb = Verb::Put { md, pmo, data: &mut { data }, list: Some(list) };
        session.channel.call(Some(object.key), verb).await
    }

    /// MQPUT1.
    #[cancel(put)]
    fn put1([&mut self], od: &mut Od, md: &mut Md, pmo: &mut Pmo, data: impl Source + Send)
        -> Result<Reply>
    {
        let verb = Verb::Put1 { od, md, pmo, data: &mut { data }, list: None };
        session.channel.call(None, verb).await
    }

    /// MQPUT1 to a distribution list.
    #[cancel(put)]
    fn put1_list(
        [&mut self], od: &mut Od, md: &mut Md, pmo: &mut Pmo, data: impl Source + Send,
        list: DistributionList<'_>
    ) -> Result<Reply> {
        let verb = Verb::Put1 { od, md, pmo, data: &mut { data }, list: Some(list) };
        session.channel.call(None, verb).await
    }

    /// MQGET. `data` is a mutable slice, or a stream. A message that does not fit stays on the
    /// queue, and the error's [`cause`](crate::Error::cause) gives its length.
    #[cancel(closes)]
    fn get([&mut self], queue: &Queue, md: &mut Md, gmo: &mut Gmo, data: impl Sink + Send)
        -> Result<Reply>
    {
        let sink = &mut { data };
        let data = Destination::new(sink, Arguments::Borrowed);
        session.channel.call(Some(queue.key), Verb::Get { md, gmo, data, among: None }).await
    }

    /// As [`get`](Self::get), from whichever queue has a message. [`QueueSet::source`] says which.
    #[cancel(closes)]
    fn get_any([&mut self], set: &QueueSet, md: &mut Md, gmo: &mut Gmo, data: impl Sink + Send)
        -> Result<Reply>
    {
        let (sink, mut turn) = (&mut { data }, lock(&set.0.turn).clone());
        let (data, among) = (Destination::new(sink, Arguments::Borrowed), Some((&*set.0, &mut turn)));
        let result = session.channel.call(None, Verb::Get { md, gmo, data, among }).await;
        *lock(&set.0.turn) = turn;
        result
    }

    /// MQINQ. The reply's length is the number of characters returned.
    #[cancel("Nothing changes. The connection stays usable, unless the answer was half read.")]
    fn inquire(
        [&mut self], object: &Object, selectors: &[Selector], integers: &mut [i32],
        characters: &mut [u8]
    ) -> Result<Reply> {
        let verb = Verb::Inquire { selectors, integers, characters };
        session.channel.call(Some(object.key), verb).await
    }

    /// MQSET.
    #[cancel(goes_ahead)]
    fn set([&mut self], object: &Object, selectors: &[Selector], integers: &[i32], characters: &[u8])
        -> Result<Reply>
    {
        session.channel.call(Some(object.key), Verb::Set { selectors, integers, characters }).await
    }

    /// MQSTAT, about asynchronous puts.
    #[cancel("The connection stays usable, but the counts so far are lost.")]
    fn stat([&mut self], status: &mut Sts) -> Result<Reply> {
        session.channel.call(None, Verb::Stat { status }).await
    }

    /// MQBEGIN. It sends nothing, and fails with 2128 during a unit of work.
    #[cancel(harmless)]
    fn begin([&mut self]) -> Result<()> {
        session.channel.begin().await
    }

    /// MQCMIT. A unit of work that ends backed out is an error, 2003.
    #[cancel(goes_ahead)]
    fn commit([&mut self]) -> Result<Reply> {
        session.end_unit(Verb::Commit { waits: true }).await
    }

    /// MQBACK.
    #[cancel(goes_ahead)]
    fn backout([&mut self]) -> Result<Reply> {
        session.end_unit(Verb::Backout).await
    }

    /// Makes sure that the unit of work is never committed. Until a commit or a backout ends it,
    /// calls under syncpoint fail with 2003.
    #[cancel(harmless)]
    fn doom([&mut self]) -> () {
        session.channel.doom();
    }

    /// The state of the unit of work.
    #[cancel(harmless)]
    fn unit_of_work([&mut self]) -> UnitOfWork {
        session.channel.unit_of_work()
    }
}

calls! {
    Transaction<'_, blocking::Client>, Transaction<'_, crate::tokio::Client>,
    |session| self.client;

    /// Makes the transaction's puts and gets last. After an error that is not
    /// [in doubt](crate::Error::is_in_doubt), none of them happened.
    #[cancel("Before the request is written, the transaction backs out. After that the commit \
              goes ahead, and [`cancelled_result`](crate::tokio::Client::cancelled_result) tells \
              how it ended.")]
    fn commit([mut self]) -> Result<()> {
        session.commit().await.inspect(|()| self.owner = None)
    }

    /// Undoes the transaction's puts and gets, as dropping it does, and says how that went.
    #[cancel("The transaction backs out all the same.")]
    fn backout([mut self]) -> Result<()> {
        session.back_out().await.inspect(|()| self.owner = None)
    }
}
