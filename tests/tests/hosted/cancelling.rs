//! The client for tokio, and what dropping its futures does.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use futures_util::{StreamExt, TryStreamExt};
use mqlet::mqi::{CloseOptions, GetOptions, Gmo, MAX_MESSAGE_LEN, Md};
use mqlet::tokio::Client;
use mqlet::{Get, Outcome, Put, QueueSet};

use super::relay::{Relay, Way};
use super::*;

pub async fn open(settings: SettingsBuilder) -> (Client, Queue) {
    let mut client = Client::connect(&settings.build().unwrap()).await.unwrap();
    let queue = client.open(Q1, everything()).await.unwrap();
    (client, queue)
}

/// Runs `call` until the relay holds some of its bytes, and then drops it.
pub async fn cancel_at<T>(relay: &Relay, way: Way, call: impl Future<Output = T>) {
    relay.hold(way);
    let held = relay.clone();
    tokio::select! {
        _ = call => panic!("the call ended"),
        _ = tokio::task::spawn_blocking(move || held.wait_until_held()) => relay.release(),
    }
}

/// Lets `call` wait so many times, and drops it if it must wait again.
pub async fn cancel_after<T>(waits: usize, call: impl Future<Output = T>) -> Option<T> {
    let (mut call, mut waits) = (pin!(call), 0..waits);
    poll_fn(|context| match call.as_mut().poll(context) {
        Poll::Pending if waits.next().is_none() => Poll::Ready(None),
        poll => poll.map(Some),
    })
    .await
}

#[tokio::test]
async fn the_calls_run_in_a_spawned_task() {
    let server = builder("").heartbeat_seconds(1).start().unwrap();
    let relay = Relay::to(server.address());
    let task = tokio::spawn(async move {
        let (mut client, queue) = open(at(relay.address)).await;
        tokio::task::spawn_blocking(move || relay.wait_for_heartbeats(3)).await.unwrap();
        let data = vec![7; 1 << 20];
        let mut transaction = client.transaction().await?;
        transaction.put(&queue, &data).await?;
        transaction.commit().await?;
        client.transaction().await?.put(&queue, "undone").await?;
        assert_eq!(client.depth(&queue).await?, 1);
        let mut browse = client.browse(&queue);
        assert!(browse.next().await?.is_some() && browse.next().await?.is_none());
        assert_eq!(client.get_wait(&queue, LONG).await?.unwrap().body(), data);
        client.disconnect().await
    });
    task.await.unwrap().unwrap();
}

#[tokio::test]
async fn a_dropped_queue_or_transaction_ends_without_another_call() {
    let server = start("");
    let (mut client, queue) = open(at(server.address())).await;
    let (mut other, watched) = open(at(server.address())).await;
    client.put(&queue, "x").await.unwrap();
    client.transaction().await.unwrap().get(&queue).await.unwrap().unwrap();
    assert_eq!(text(other.get_wait(&watched, LONG).await), "x");

    drop(client.open(Q2, Access::GET_EXCLUSIVE).await.unwrap());
    let reopen = async { while other.open(Q2, Access::GET).await.is_err() {} };
    tokio::time::timeout(LONG, reopen).await.unwrap();
}

#[tokio::test]
async fn a_cancelled_get_leaves_its_message_for_the_next() {
    let server = start("");
    let relay = Relay::to(server.address());
    for flow in FLOWS {
        let (mut client, queue) = open(at(relay.address).conversations(flow)).await;
        cancel_at(&relay, Way::Requests, client.get_with(&queue, &Get::new().wait_forever())).await;
        let first = client.put(&queue, "first").await.unwrap();
        let second = client.put(&queue, "second").await.unwrap();
        cancel_at(&relay, Way::Replies, client.get_wait(&queue, LONG)).await;
        assert_eq!(client.depth(&queue).await.unwrap(), 1);
        assert_eq!(text(client.get_with(&queue, &Get::new().msg_id(second)).await), "second");
        assert_eq!(client.get(&queue).await.unwrap().unwrap().id(), first);
        assert!(client.get(&queue).await.unwrap().is_none());
    }
}

#[tokio::test]
async fn gets_cancelled_at_any_poll_lose_and_double_nothing() {
    let server = start("");
    let mut random = fastrand::Rng::with_seed(1);
    for (flow, from_set) in [(0, false), (10, false), (0, true), (10, true)] {
        let (mut client, queue) = open(at(server.address()).conversations(flow)).await;
        let other = client.open(Q2, everything()).await.unwrap();
        let (set, wait) = (QueueSet::new([&other, &queue]), Get::new().wait(LONG));
        let bodies: Vec<_> = (0..40).map(|number| vec![number; random.usize(1..400_000)]).collect();
        for body in &bodies {
            client.put(&queue, body).await.unwrap();
        }
        let (mut got, mut cancelled) = (Vec::new(), 0);
        while got.len() < bodies.len() {
            let get = async {
                match from_set {
                    true => client.get_any(&set, &wait).await.unwrap().unwrap().1,
                    false => client.get_with(&queue, &wait).await.unwrap().unwrap(),
                }
            };
            match cancel_after(random.usize(..2), get).await {
                Some(message) => got.push(message.into_body()),
                None => cancelled += 1,
            }
        }
        assert!(got == bodies && cancelled > 0);
        client.disconnect().await.unwrap();
    }
}

#[tokio::test]
async fn a_message_that_nobody_saw_is_never_committed_or_dropped() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address)).await;
    client.put(&queue, "x").await.unwrap();
    let mut transaction = client.transaction().await.unwrap();
    cancel_at(&relay, Way::Replies, transaction.get(&queue)).await;
    assert_eq!(reason(transaction.commit().await), Reason::BACKED_OUT);
    assert_eq!(contents(&server, Q1), ["x"]);

    let outright = Get::new().options(GetOptions::NO_SYNCPOINT);
    cancel_at(&relay, Way::Replies, client.get_with(&queue, &outright)).await;
    let unclaimed = client.disconnect().await.unwrap_err().into_unclaimed();
    assert_eq!(unclaimed.iter().map(Message::body).collect::<Vec<_>>(), [b"x"]);
}

#[tokio::test]
async fn a_put_cancelled_half_written_closes_the_connection_as_not_done() {
    let server = builder("").max_message_length(MAX_MESSAGE_LEN).start().unwrap();
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address)).await;
    cancel_at(&relay, Way::Requests, client.put(&queue, vec![0; 64 << 20])).await;
    assert_eq!(client.cancelled_result().await.unwrap().unwrap_err().outcome(), Outcome::NotDone);
    assert!(!client.is_connected().await);
    assert!(contents(&server, Q1).is_empty());
}

#[tokio::test]
async fn a_put_or_commit_cancelled_once_written_goes_ahead() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address)).await;
    cancel_at(&relay, Way::Replies, client.put(&queue, "put")).await;
    client.cancelled_result().await.unwrap().unwrap();
    assert!(client.cancelled_result().await.is_none());

    let mut transaction = client.transaction().await.unwrap();
    transaction.put(&queue, "committed").await.unwrap();
    cancel_at(&relay, Way::Replies, transaction.commit()).await;
    client.cancelled_result().await.unwrap().unwrap();

    let mut transaction = client.transaction().await.unwrap();
    cancel_at(&relay, Way::Replies, transaction.put(&queue, "unsure")).await;
    assert_eq!(reason(transaction.commit().await), Reason::BACKED_OUT);

    let mut transaction = client.transaction().await.unwrap();
    transaction.put(&queue, "never polled").await.unwrap();
    drop(transaction.commit());
    assert_eq!(client.depth(&queue).await.unwrap(), 2);
    assert_eq!(contents(&server, Q1), ["put", "committed"]);
}

#[tokio::test]
async fn a_cancelled_open_leaves_nothing_open_and_a_cancelled_mqi_get_closes() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address)).await;
    cancel_at(&relay, Way::Replies, client.open(Q2, Access::GET_EXCLUSIVE)).await;
    let _again = client.open(Q2, Access::GET_EXCLUSIVE).await.unwrap();

    let (mut md, mut gmo) = (Md::new(), Gmo::new());
    cancel_at(&relay, Way::Replies, client.mqi().get(&queue, &mut md, &mut gmo, [0; 8])).await;
    assert!(!client.is_connected().await);
}

#[tokio::test]
async fn a_cancelled_close_closes_for_good_even_if_it_cannot_delete() {
    let server = start("");
    let relay = Relay::to(server.address());
    let refused = Err(Reason::OPTION_NOT_VALID_FOR_TYPE);
    for (options, expected) in [(CloseOptions::NONE, Ok(())), (CloseOptions::DELETE, refused)] {
        let (mut client, queue) = open(super::reconnecting::reconnecting(relay.address)).await;
        let exclusive = client.open(Q2, Access::GET_EXCLUSIVE).await.unwrap();
        cancel_at(&relay, Way::Replies, client.mqi().close(&exclusive, options)).await;
        assert_eq!(client.cancelled_result().await.unwrap().map_err(|it| it.reason()), expected);
        drop(connect(&server).open(Q2, Access::GET).unwrap());
        relay.lose_reply_after(0);
        client.depth(&queue).await.unwrap();
        drop(connect(&server).open(Q2, Access::GET).unwrap());
    }
}

#[tokio::test]
async fn a_put_that_never_began_does_not_get_the_result_of_an_earlier_call() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address)).await;
    relay.hold(Way::Replies);
    assert!(cancel_after(0, client.depth(&queue)).await.is_none());
    assert!(cancel_after(0, client.put(&queue, "never")).await.is_none());
    relay.release();
    assert!(client.cancelled_result().await.is_none());
    assert!(contents(&server, Q1).is_empty());
}

#[tokio::test]
async fn a_put_that_never_began_does_not_get_the_result_of_a_chore() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address)).await;
    drop(client.open(Q2, Access::GET).await.unwrap());
    relay.hold(Way::Replies);
    assert!(cancel_after(0, client.put(&queue, "never")).await.is_none());
    relay.release();
    assert!(client.cancelled_result().await.is_none());
    assert!(contents(&server, Q1).is_empty());
}

#[tokio::test]
async fn a_put_or_request_cancelled_while_it_reconnects_is_never_reported_wrongly() {
    let server = start("");
    let relay = Relay::to(server.address());
    for (waits, is_request) in (0..12).flat_map(|waits| [(waits, false), (waits, true)]) {
        let (mut client, queue) = open(super::reconnecting::reconnecting(relay.address)).await;
        let replies = client.open(Q2, Access::GET).await.unwrap();
        relay.cut();
        while client.is_connected().await {
            tokio::time::sleep(SHORT).await;
        }
        let call = async {
            match is_request {
                true => client.request(&queue, &replies, "x", SHORT).await.map(drop),
                false => client.put(&queue, "x").await.map(drop),
            }
        };
        let result = match cancel_after(waits, call).await {
            None => client.cancelled_result().await,
            ended => ended,
        };
        let is_done = result.is_some_and(|result| result.is_ok());
        let (mut other, watched) = super::open(at(server.address()), Q1);
        assert_eq!(other.get(&watched).unwrap().is_some(), is_done, "{waits}, {is_request}");
    }
}

#[tokio::test]
async fn a_group_that_a_cancelled_commit_made_last_never_resumes_silently() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(super::reconnecting::reconnecting(relay.address)).await;
    let mut transaction = client.transaction().await.unwrap();
    transaction.put_with(&queue, "one", Put::new().in_group()).await.unwrap();
    cancel_at(&relay, Way::Replies, transaction.commit()).await;
    client.transaction().await.unwrap().put1(Q2, "undone").await.unwrap();
    client.depth(&queue).await.unwrap();
    relay.lose_reply_after(0);
    client.depth(&queue).await.unwrap();
    let last = client.put_with(&queue, "two", Put::new().last_in_group()).await;
    assert_eq!(reason(last), Reason::RECONNECT_INCOMPATIBLE);
}

#[tokio::test]
async fn a_stream_delivers_each_message_until_it_is_committed() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address)).await;
    for body in ["a", "b"] {
        client.put(&queue, body).await.unwrap();
    }
    let mut messages = client.messages(&queue);
    cancel_at(&relay, Way::Replies, messages.next()).await;
    for count in 0..2 {
        let delivery = messages.next().await.unwrap().unwrap();
        assert_eq!((delivery.body(), delivery.backout_count()), (&b"a"[..], count));
        if count == 1 {
            delivery.commit().await.unwrap();
        }
    }
    cancel_at(&relay, Way::Replies, messages.next()).await;
    drop(messages);
    assert_eq!(text(client.get(&queue).await), "b");
}

#[tokio::test]
async fn a_futures_stream_loses_nothing_wherever_it_or_its_future_is_dropped() {
    let server = start("");
    let mut random = fastrand::Rng::with_seed(1);
    let (mut client, queue) = open(at(server.address())).await;
    let bodies: Vec<_> = (0..40).map(|number| vec![number; 50_000]).collect();
    for body in &bodies {
        client.put(&queue, body).await.unwrap();
    }
    let browsed = client.browse(&queue).into_stream().map_ok(Message::into_body);
    assert!(browsed.try_collect::<Vec<_>>().await.unwrap() == bodies);

    let mut got = Vec::new();
    while got.len() < bodies.len() {
        let mut stream = client.messages_with(&queue, Get::new()).into_stream();
        for _ in 0..random.usize(1..5) {
            let next = cancel_after(random.usize(..4), stream.next()).await.flatten();
            if let Some(mut delivery) = next.map(Result::unwrap).filter(|_| random.bool()) {
                delivery.transaction.put1(Q2, "handled").await.unwrap();
                got.push(delivery.body().to_vec());
                delivery.commit().await.unwrap();
            }
        }
    }
    assert!(got == bodies && contents(&server, Q2).len() == bodies.len());
    assert_eq!(client.depth(&queue).await.unwrap(), 0);
}

#[tokio::test]
async fn a_futures_stream_has_one_delivery_at_a_time() {
    let server = start("");
    let (mut client, queue) = open(at(server.address())).await;
    for body in ["a", "b"] {
        client.put(&queue, body).await.unwrap();
    }
    let mut stream = client.messages(&queue).into_stream();
    let first = stream.next().await.unwrap().unwrap();
    assert_eq!(reason(stream.next().await.unwrap()), Reason::UOW_IN_PROGRESS);
    assert!(stream.next().await.is_none());
    drop(stream);
    first.commit().await.unwrap();
    assert_eq!(contents(&server, Q1), ["b"]);
}
