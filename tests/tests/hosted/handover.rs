//! A get outside a transaction on tokio, whose message must never exist only in the client.

use mqlet::Get;
use mqlet::mqi::{GetOptions, Md, Pmo, PutOptions};

use super::cancelling::{cancel_after, cancel_at, open};
use super::reconnecting::reconnecting;
use super::relay::{Relay, Way};
use super::*;

/// The ids on the queue, once the connections of all dropped clients have ended.
async fn left_on_the_queue(server: &Server) -> Vec<mqlet::Id> {
    let mut client = connect(server);
    let look = move || {
        eventually(|| client.open(Q1, Access::GET_EXCLUSIVE).is_ok());
        let queue = client.open(Q1, Access::BROWSE).unwrap();
        client.browse(&queue).map(|message| message.unwrap().id()).collect()
    };
    tokio::task::spawn_blocking(look).await.unwrap()
}

#[tokio::test]
async fn a_cancelled_gets_message_outlives_a_client_that_is_dropped_or_disconnects() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut other, watched) = open(at(server.address())).await;
    for (flow, is_dropped) in [(0, true), (10, true), (0, false), (10, false)] {
        let (mut client, queue) = open(at(relay.address).conversations(flow)).await;
        client.put(&queue, Message::from_text("x").with_persistence(is_dropped)).await.unwrap();
        cancel_at(&relay, Way::Replies, client.get(&queue)).await;
        assert_eq!(client.depth(&queue).await.unwrap(), 0);
        if is_dropped {
            drop(client)
        } else {
            client.disconnect().await.unwrap()
        }
        assert_eq!(text(other.get_wait(&watched, LONG).await), "x");
    }
}

#[tokio::test]
async fn a_message_that_was_returned_is_gone_even_if_the_client_is_dropped_at_once() {
    let server = start("");
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow)).await;
        client.put(&queue, "x").await.unwrap();
        assert_eq!(text(client.get(&queue).await), "x");
        drop(client);
        assert!(left_on_the_queue(&server).await.is_empty());
    }
}

#[tokio::test]
async fn clients_that_are_dropped_at_any_point_lose_and_double_nothing() {
    let server = start("");
    let mut random = fastrand::Rng::with_seed(1);
    let (mut sender, queue) = super::open(at(server.address()), Q1);
    let sent: Vec<_> =
        (0..60).map(|number| sender.put(&queue, vec![number; 50_000]).unwrap()).collect();
    drop(queue);
    let mut got = Vec::new();
    for round in 0..40 {
        let (mut client, queue) = open(at(server.address()).conversations(FLOWS[round % 2])).await;
        for _ in 0..random.usize(1..5) {
            let result = cancel_after(random.usize(..3), client.get(&queue)).await;
            got.extend(result.and_then(Result::unwrap).map(|message| message.id()));
        }
        drop(client);
    }
    assert!(!got.is_empty());
    got.extend(left_on_the_queue(&server).await);
    assert!(got.len() == sent.len() && sent.iter().all(|id| got.contains(id)));
}

#[tokio::test]
async fn other_work_never_commits_a_message_that_nobody_saw() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(at(relay.address)).await;
    let second = client.open(Q2, everything()).await.unwrap();
    client.put(&queue, "unseen").await.unwrap();

    cancel_at(&relay, Way::Replies, client.get(&queue)).await;
    let mut transaction = client.transaction().await.unwrap();
    transaction.put(&second, "one").await.unwrap();
    transaction.commit().await.unwrap();

    cancel_at(&relay, Way::Replies, client.get(&queue)).await;
    assert_eq!(text(client.get(&second).await), "one");
    client.depth(&queue).await.unwrap();

    cancel_at(&relay, Way::Replies, client.get(&queue)).await;
    let mut pmo = Pmo::new();
    pmo.set_options(PutOptions::SYNCPOINT);
    client.mqi().put(&second, &mut Md::new(), &mut pmo, b"two").await.unwrap();
    // Nor does a get commit the application's work.
    assert_eq!(reason(client.get(&queue).await), Reason::UOW_IN_PROGRESS);
    let outright = Get::new().options(GetOptions::NO_SYNCPOINT);
    assert!(client.get_with(&second, &outright).await.unwrap().is_none());
    client.mqi().commit().await.unwrap();

    assert_eq!(contents(&server, Q1), ["unseen"]);
    assert_eq!(client.get(&second).await.unwrap().unwrap().body(), b"two");
}

#[tokio::test]
async fn a_message_whose_commit_is_lost_comes_again_only_after_an_error_that_names_it() {
    let server = start("");
    let relay = Relay::to(server.address());
    let (mut client, queue) = open(reconnecting(relay.address)).await;
    let id = client.put(&queue, "x").await.unwrap();
    cancel_at(&relay, Way::Replies, client.get(&queue)).await;
    client.depth(&queue).await.unwrap();
    relay.hold(Way::Requests);
    assert_eq!(text(client.get(&queue).await), "x");
    relay.wait_until_held();
    relay.cut();

    let error = client.get(&queue).await.unwrap_err();
    assert!(error.is_in_doubt() && error.to_string().contains(&format!("{id}, already got")));
    let again = client.get_wait(&queue, LONG).await.unwrap().unwrap();
    assert_eq!(again.id(), id);
    client.disconnect().await.unwrap();
    assert!(contents(&server, Q1).is_empty());
}
