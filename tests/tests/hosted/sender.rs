//! The exactly-once sender, with the connection lost at each of its replies.

use mqlet::Cause;
use mqlet::exactly_once::{Conflict, Ledger, Sender};

use super::reconnecting::reconnecting;
use super::relay::Relay;
use super::*;

fn send(client: &mut Client, sender: &mut Sender, last: u64) -> mqlet::Result<()> {
    client.resume_sender(sender, last)?;
    sender.saved();
    while sender.last_put() < last {
        let number = sender.last_put() + 1;
        client.put_numbered(sender, number, number.to_string())?;
        if number.is_multiple_of(2) {
            client.commit_batch(sender)?;
        }
    }
    Ok(())
}

#[test]
fn each_message_arrives_once_whichever_reply_is_lost() {
    let mut doubts = 0;
    for lost in 0.. {
        let server = start("");
        let relay = Relay::to(server.address());
        let mut client = connect_with(reconnecting(relay.address).conversations(0));
        let mut sender = Sender::new(Q1, Q3, Ledger::new(7)).unwrap();
        relay.lose_reply_after(lost);
        let Err(error) = send(&mut client, &mut sender, 4) else { break };
        doubts += usize::from(error.is_in_doubt());
        eventually(|| match send(&mut client, &mut sender, 4) {
            Err(error) if error.reason() == Reason::OBJECT_IN_USE => false,
            result => result.map(|()| true).unwrap(),
        });
        assert_eq!(contents(&server, Q1), ["1", "2", "3", "4"], "reply {lost} was lost");
        assert_eq!(sender.ledger().delivered, 4);
    }
    assert_eq!(doubts, 3, "the first marker and two batches are committed");
}

#[test]
fn a_marker_that_has_vanished_stops_the_sender() {
    let server = start("");
    let mut sender = Sender::new(Q1, Q3, Ledger::new(7)).unwrap();
    let mut client = connect(&server);
    send(&mut client, &mut sender, 2).unwrap();
    client.disconnect().unwrap();
    let (mut thief, marker) = open(at(server.address()), Q3);
    thief.get(&marker).unwrap().unwrap();
    drop(marker);
    let error = send(&mut thief, &mut sender, 4).unwrap_err();
    assert_eq!(error.cause(), Cause::Conflict(Conflict::MarkerVanished));
}
