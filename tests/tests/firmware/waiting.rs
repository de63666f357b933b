//! What a wait on several queues costs, and when it ends.

use mqlet_core::client::{GetAny, Rotation};
use mqlet_core::mqi::{GetOptions, Gmo, Md, MessageFlags, OpenOptions, Pmo, Reason};
use mqlet_embedded::Object;

use super::world::*;

#[test]
fn a_message_that_only_a_browse_can_see_does_not_make_a_wait_spin() {
    for conversations in [0, 10] {
        let (world, mut buffer, mut config) = (World::new(), [0; 2048], CONFIG);
        config.conversations = conversations;
        let link = world.link();
        link.cue.borrow_mut().fails_after = Some(200_000);
        let mut client = Blocking::new(link, world.clone(), &mut buffer);
        client.connect(&config).unwrap();
        let access = BOTH_WAYS | OpenOptions::BROWSE;
        let mut queues = [QUEUE, MARKER].map(|name| open(&mut client, &name, access));
        for flags in [MessageFlags::MSG_IN_GROUP, MessageFlags::NONE] {
            let mut md = Md::new();
            md.set_version(2).set_msg_flags(flags);
            client.put(&queues[0], &mut md, &mut Pmo::new(), b"").unwrap();
        }
        // This leaves the handle waiting for the rest of the group.
        let (mut md, mut gmo, mut rotation) = (Md::new(), Gmo::new(), Rotation::default());
        gmo.set_version(2).set_options(GetOptions::LOGICAL_ORDER);
        client.get(&mut queues[0], md.set_version(2), &mut gmo, &mut []).unwrap();

        gmo.set_options(GetOptions::LOGICAL_ORDER | GetOptions::WAIT).set_wait_interval(2_000);
        md.reset();
        let mut call = GetAny::new(&mut queues[..], &mut rotation, &mut md, &mut gmo, [0; 0]);
        assert_eq!(client.run(&mut call).unwrap_err().reason, Reason::NO_MSG_AVAILABLE);
        assert_eq!(world.millis(), 2_000);
    }
}

/// A client that gets from two queues.
struct Consumer<'b> {
    client: Blocking<'b>,
    queues: [Object; 2],
    rotation: Rotation,
}

const MINUTE: u64 = 60_000;

impl<'b> Consumer<'b> {
    fn new(world: &World, buffer: &'b mut [u8], conversations: u32) -> Self {
        let mut client = Blocking::new(world.link(), world.clone(), buffer);
        let mut config = CONFIG;
        config.conversations = conversations;
        client.connect(&config).unwrap();
        let access = BOTH_WAYS | OpenOptions::BROWSE;
        let queues = [QUEUE, MARKER].map(|name| open(&mut client, &name, access));
        Self { client, queues, rotation: Rotation::default() }
    }

    /// Puts message `number` of a group that never ends.
    fn put_piece(&mut self, number: u8) {
        let mut md = Md::new();
        md.set_version(2).set_msg_flags(MessageFlags::MSG_IN_GROUP);
        md.set_msg_seq_number(number.into());
        self.client.put(&self.queues[0], &mut md, &mut Pmo::new(), &[number]).unwrap();
    }

    fn get(&mut self, options: GetOptions, wait: u64) -> Option<u8> {
        let (mut md, mut gmo) = (Md::new(), Gmo::new());
        gmo.set_options(options | GetOptions::WAIT).set_wait_interval(wait as i32);
        let queues = &mut self.queues[..];
        let mut call = GetAny::new(queues, &mut self.rotation, &mut md, &mut gmo, [0]);
        match self.client.run(&mut call) {
            Err(error) if error.reason == Reason::NO_MSG_AVAILABLE => None,
            result => result.map(|_| Some(call.data[0])).unwrap(),
        }
    }
}

#[test]
fn the_rest_of_a_group_that_comes_late_is_found_within_three_minutes() {
    for conversations in [0, 10] {
        let (world, mut buffer) = (World::new(), [0; 2048]);
        let mut consumer = Consumer::new(&world, &mut buffer, conversations);
        assert_eq!(consumer.get(GetOptions::NONE, MINUTE), None);
        consumer.put_piece(2);
        assert_eq!(consumer.get(GetOptions::NONE, 60 * MINUTE), Some(2));
        assert_eq!(world.millis(), 3 * MINUTE);
    }
}

#[test]
fn a_group_whose_rest_never_comes_holds_up_the_others_for_three_minutes() {
    for conversations in [0, 10] {
        let (world, mut buffer) = (World::new(), [0; 2048]);
        let mut consumer = Consumer::new(&world, &mut buffer, conversations);
        consumer.put_piece(1);
        world.put(&MARKER, &[7]);
        assert_eq!(consumer.get(GetOptions::NONE, 0), Some(1));
        assert_eq!(consumer.get(GetOptions::NONE, 60 * MINUTE), Some(7));
        assert_eq!(world.millis(), 3 * MINUTE);
        // Its own queue is not left waiting for it either.
        assert_eq!(consumer.get(GetOptions::NONE, 0), None);
        world.put(&QUEUE, &[8]);
        assert_eq!(consumer.get(GetOptions::NONE, 0), Some(8));

        consumer.put_piece(1);
        world.put(&MARKER, &[9]);
        assert_eq!(consumer.get(GetOptions::LOGICAL_ORDER, 0), Some(9));
        assert_eq!(consumer.get(GetOptions::LOGICAL_ORDER, 0), Some(1));
        world.put(&MARKER, &[10]);
        assert_eq!(consumer.get(GetOptions::LOGICAL_ORDER, 4 * MINUTE), None);
    }
}
