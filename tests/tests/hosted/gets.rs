//! Waiting, selecting, browsing, groups, and request and reply.

use std::thread;

use mqlet::mqi::{MessageFlags, MessageType};
use mqlet::{Get, Put};

use super::relay::{Relay, Way};
use super::*;

#[test]
fn a_wait_ends_with_none_or_with_the_message_that_comes() {
    let server = start("");
    let relay = Relay::to(server.address());
    for flow in FLOWS {
        let (mut client, queue) = open(at(relay.address).conversations(flow), Q1);
        assert!(client.get_wait(&queue, 3 * SHORT).unwrap().is_none());
        relay.hold(Way::Requests);
        let waiter = thread::spawn(move || client.get_with(&queue, &Get::new().wait_forever()));
        relay.wait_until_held();
        relay.release();
        connect(&server).put1(Q1, "late").unwrap();
        assert_eq!(text(waiter.join().unwrap()), "late");
    }
}

#[test]
fn another_thread_interrupts_a_wait_and_the_connection_lives() {
    let server = start("");
    let relay = Relay::to(server.address());
    for flow in FLOWS {
        let (mut client, queue) = open(at(relay.address).conversations(flow), Q1);
        let (interrupter, forever) = (client.interrupter(), Get::new().wait_forever());
        relay.hold(Way::Requests);
        thread::scope(|scope| {
            let waiter = scope.spawn(|| client.get_with(&queue, &forever));
            relay.wait_until_held();
            relay.release();
            interrupter.interrupt();
            assert!(waiter.join().unwrap().unwrap_err().is_interrupted());
        });
        assert!(client.get_wait(&queue, SHORT).unwrap().is_none());

        // One that comes between calls is neither lost nor a reason to lose a message.
        interrupter.interrupt();
        client.put(&queue, "x").unwrap();
        assert_eq!(text(client.get_with(&queue, &forever)), "x");
        assert!(client.get_with(&queue, &forever).unwrap_err().is_interrupted());
    }
}

#[test]
fn priority_and_ids_choose_the_message() {
    let server = start("");
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow), Q1);
        client.put(&queue, "first").unwrap();
        let id = client.put(&queue, "second").unwrap();
        client.put(&queue, Message::from_text("urgent").with_priority(9)).unwrap();
        assert_eq!(text(client.get_with(&queue, &Get::new().msg_id(id))), "second");
        assert!(client.get_with(&queue, &Get::new().msg_id(id)).unwrap().is_none());
        assert_eq!([text(client.get(&queue)), text(client.get(&queue))], ["urgent", "first"]);
    }
}

#[test]
fn a_cursor_browses_locks_and_takes() {
    let server = start("");
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow), Q1);
        for body in ["a", "b"] {
            client.put(&queue, body).unwrap();
        }
        assert_eq!(text(client.get_with(&queue, &Get::new().browse_first().lock())), "a");
        assert_eq!(contents(&server, Q1), ["b"]);
        client.unlock(&queue).unwrap();
        assert_eq!(contents(&server, Q1), ["a", "b"]);
        assert_eq!(text(client.get_with(&queue, &Get::new().browse_next())), "b");
        assert_eq!(text(client.get_with(&queue, &Get::new().browse_again())), "b");
        assert_eq!(text(client.get_with(&queue, &Get::new().under_cursor())), "b");
        assert_eq!(text(client.get(&queue)), "a");
    }
}

#[test]
fn a_group_comes_whole_and_in_order() {
    let server = start("");
    for flow in FLOWS {
        let (mut client, queue) = open(at(server.address()).conversations(flow), Q1);
        let whole = Get::new().whole_groups();
        client.put_with(&queue, "one", Put::new().in_group()).unwrap();
        assert!(client.get_with(&queue, &whole).unwrap().is_none());
        connect(&server).put1(Q1, "alone").unwrap();
        client.put_with(&queue, "two", Put::new().last_in_group()).unwrap();

        let group = client.browse(&queue).next().unwrap().unwrap().descriptor().group_id();
        let second = Get::new().browse_first().group_id(group).sequence_number(2);
        assert_eq!(text(client.get_with(&queue, &second)), "two");
        assert_eq!(
            [(); 3].map(|()| text(client.get_with(&queue, &whole))),
            ["one", "two", "alone"]
        );
    }
}

#[test]
fn closing_in_the_middle_of_a_group_warns() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    client.put_with(&queue, "one", Put::new().in_group()).unwrap();
    assert_eq!(client.close(queue).unwrap().warning, Reason::INCOMPLETE_GROUP);
}

#[test]
fn segments_are_joined() {
    let server = start("");
    let (mut client, queue) = open(at(server.address()), Q1);
    let in_order = Put::new().options(mqlet::mqi::PutOptions::LOGICAL_ORDER);
    for (body, flags) in [("hel", MessageFlags::SEGMENT), ("lo", MessageFlags::LAST_SEGMENT)] {
        let mut segment = Message::from_text(body);
        segment.descriptor_mut().set_msg_flags(flags);
        client.put_with(&queue, segment, in_order).unwrap();
    }
    assert_eq!(text(client.get_with(&queue, &Get::new().browse_first().offset(3))), "lo");
    assert_eq!(text(client.get_with(&queue, &Get::new().join_segments())), "hello");
}

#[test]
fn a_request_gets_its_own_reply() {
    let server = start("");
    let (mut service, requests) = open(at(server.address()), Q1);
    let service = thread::spawn(move || {
        let request = service.get_wait(&requests, LONG).unwrap().unwrap();
        service.put1(Q2, "somebody else's").unwrap();
        service.reply(&request, request.text().unwrap().to_uppercase()).unwrap();
    });
    let (mut client, queue) = open(at(server.address()), Q1);
    let replies = client.open(Q2, Access::GET).unwrap();
    let reply = client.request(&queue, &replies, "ping", LONG).unwrap().unwrap();
    assert_eq!(reply.text().unwrap(), "PING");
    assert_eq!(reply.descriptor().msg_type(), MessageType::REPLY);
    service.join().unwrap();
    assert!(client.request(&queue, &replies, "unheard", SHORT).unwrap().is_none());
    assert_eq!(reason(client.reply(&reply, "x")), Reason::MISSING_REPLY_TO_Q);
}
