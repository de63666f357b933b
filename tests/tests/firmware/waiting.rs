//! What a wait on several queues costs.

use mqlet_core::client::{GetAny, Rotation};
use mqlet_core::mqi::{GetOptions, Gmo, Md, MessageFlags, OpenOptions, Pmo, Reason};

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

        gmo.set_options(GetOptions::WAIT).set_wait_interval(2_000);
        md.reset();
        let mut call = GetAny::new(&mut queues[..], &mut rotation, &mut md, &mut gmo, [0; 0]);
        assert_eq!(client.run(&mut call).unwrap_err().reason, Reason::NO_MSG_AVAILABLE);
        assert_eq!(world.millis(), 2_000);
    }
}
