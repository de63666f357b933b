//! Serde values in postcard's encoding.

use std::cell::Cell;

use mqlet_core::client::Put;
use mqlet_core::mqi::{Gmo, Md, Pmo, Reason};
use mqlet_embedded::postcard::{Encoded, Error};

use super::world::*;

#[test]
fn a_value_travels_in_the_encoding_that_postcard_specifies() {
    let world = World::new();
    let value = (300_u32, "hi", -1_i16, 1.0_f32);
    world.session(|client, _| {
        let (mut queue, mut data) = (open(client, &QUEUE, BOTH_WAYS), [0; 16]);
        for _ in 0..2 {
            client.put_value(&queue, &mut Md::new(), &mut Pmo::new(), &value).unwrap();
        }
        let got = client.get_value(&mut queue, &mut Md::new(), &mut Gmo::new(), &mut data);
        assert_eq!(got, Ok(value));
    });
    assert_eq!(world.drain(&QUEUE), [[0xac, 0x02, 2, b'h', b'i', 0x01, 0, 0, 0x80, 0x3f]]);
}

#[test]
fn values_of_every_length_around_the_window_arrive_whole() {
    World::new().session(|client, _| {
        let (mut queue, mut data) = (open(client, &QUEUE, BOTH_WAYS), vec![0; 80_000]);
        client.put_value(&queue, &mut Md::new(), &mut Pmo::new(), &()).unwrap();
        let got = client.get_value(&mut queue, &mut Md::new(), &mut Gmo::new(), &mut data);
        assert_eq!(got, Ok(()));
        for length in (0..300).chain([70_000]) {
            let text: String = ('a'..='w').cycle().take(length).collect();
            let value = (text, vec![u16::MAX; length % 7]);
            client.put_value(&queue, &mut Md::new(), &mut Pmo::new(), &value).unwrap();
            let got = client.get_value(&mut queue, &mut Md::new(), &mut Gmo::new(), &mut data);
            assert_eq!(got, Ok(value));
        }
    });
}

#[test]
fn a_message_that_is_not_exactly_one_value_is_an_error_and_stays_in_the_buffer() {
    let world = World::new();
    for message in [&[1_u8][..], &[1, 2, 3]] {
        world.put(&QUEUE, message);
        world.session(|client, _| {
            let (mut queue, mut data) = (open(client, &QUEUE, BOTH_WAYS), [0; 16]);
            let got: Result<(u8, u8), _> =
                client.get_value(&mut queue, &mut Md::new(), &mut Gmo::new(), &mut data);
            let Err(Error::Decode { length, .. }) = got else { panic!("{got:?}") };
            assert_eq!(&data[..length], message);
        });
    }
}

#[test]
fn a_put_of_a_value_that_was_refused_can_be_made_again() {
    let (world, value) = (World::new(), [7_u8; 300].as_slice());
    world.administer("ALTER QLOCAL(DEV.QUEUE.1) PUT(DISABLED)");
    world.session(|client, _| {
        let queue = open(client, &QUEUE, BOTH_WAYS);
        let (mut md, mut pmo) = (Md::new(), Pmo::new());
        let mut put = Put::new(&queue, &mut md, &mut pmo, Encoded::<_>::new(value).unwrap());
        assert_eq!(client.run(&mut put).unwrap_err().reason, Reason::PUT_INHIBITED);
        world.administer("ALTER QLOCAL(DEV.QUEUE.1) PUT(ENABLED)");
        client.run(&mut put).unwrap();
    });
    assert_eq!(world.drain(&QUEUE), [[&[0xac, 0x02], value].concat()]);
}

#[test]
fn a_value_that_changes_while_it_is_sent_is_not_put() {
    struct Changing(Cell<u8>);
    impl serde::Serialize for Changing {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_bytes(&[self.0.replace(self.0.get() + 1); 200])
        }
    }
    let world = World::new();
    let result = world.session(|client, _| {
        let queue = open(client, &QUEUE, BOTH_WAYS);
        client.put_value(&queue, &mut Md::new(), &mut Pmo::new(), &Changing(Cell::new(0)))
    });
    assert!(matches!(result, Err(Error::Call(error)) if !error.is_in_doubt()), "{result:?}");
    assert!(world.drain(&QUEUE).is_empty());
}
