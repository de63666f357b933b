//! Flash that each version of the outbox wrote, which every later one must read or refuse.

use mqlet_core::client::Peer;
use mqlet_core::client::exactly_once::Ledger;
use mqlet_core::mqi::Md;
use mqlet_tests::flash::{Flash, USED};
use sequential_storage::cache::Cache;
use sequential_storage::map::{MapConfig, MapStorage};

use super::outbox::{Error, open};
use super::world::*;

// Of five messages, the first two are in the ledger as delivered. The marker knows of the third.
const VERSION_1: &str = include_str!("outbox-v1.hex");
const VERSION_2: &str = include_str!("outbox-v2.hex");

fn stored(dump: &str) -> Flash {
    let digits: String = dump.split_whitespace().collect();
    let flash = Flash::erased();
    flash.bytes().copy_from_slice(&hex::decode(digits).unwrap());
    flash
}

#[test]
fn an_outbox_of_version_2_goes_on_where_it_stopped() {
    let (world, mut record) = (World::new(), [0; 64]);
    world.put(&MARKER, b"MQLETMK\x01\x01\x02\x03\x04\x05\x06\x07\x08\0\0\0\0\0\0\0\x03");
    let mut outbox = finish(open(&stored(VERSION_2), &mut record, 0)).unwrap();
    assert_eq!(outbox.pending(), 3);
    assert_eq!(finish(outbox.push(b"six")), Ok(6));
    world.session(|client, peer| {
        // The ledger names the queue manager that it was written with.
        let mut peer = Peer::clone(peer);
        peer.id = "QM1_2027-01-15_08.00.00".parse().unwrap();
        finish(outbox.resume(client, &peer, &ROUTE)).unwrap();
        finish(outbox.send(client, &Md::new(), 16)).unwrap();
    });
    assert_eq!(world.drain(&QUEUE), [&b"four"[..], b"five", b"six"]);
}

#[test]
fn an_outbox_of_version_1_is_refused_and_left_alone() {
    let flash = stored(VERSION_1);
    assert_eq!(finish(open(&flash, &mut [0; 64], 0)).unwrap_err(), Error::Unreadable);
    assert_eq!(*flash.bytes(), *stored(VERSION_1).bytes());
}

#[test]
fn a_ledger_of_another_version_is_refused_and_left_alone() {
    let flash = stored(VERSION_2);
    let config = MapConfig::new(0..2 * USED as u32);
    let unsealed = Flash::<4, USED>::default();
    let mut map = MapStorage::<u8, _, _>::new(unsealed.clone(), config, Cache::new_uncached());
    let mut ledger = Ledger::new(1).to_bytes();
    ledger[0] = 2;
    finish(map.store_item(&mut [0; 96], &0, &ledger.as_slice())).unwrap();
    flash.copy_pages(&unsealed, 0..2);
    let before = flash.bytes().clone();
    assert_eq!(finish(open(&flash, &mut [0; 64], 0)).unwrap_err(), Error::Unreadable);
    assert_eq!(*flash.bytes(), before);
}
