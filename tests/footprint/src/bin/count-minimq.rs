//! Counts the instructions of a 64-byte publish at QoS 1, up to its acknowledgement, which comes
//! from memory.

#![no_std]
#![no_main]

use minimq::{Buffers, ConfigBuilder, Publication, QoS, Session};
use mqlet_footprint::{COUNTED, Io, Link, count_instructions, report};

const TOPIC: &str = "readings";

/// The least of an MQTT 5 broker: the answer that it owes, and how much of it has been read.
struct Broker([u8; 5], usize);

impl Link for Broker {
    fn send(&mut self, packet: &[u8]) -> usize {
        const CONNECT: u8 = 0x10;
        self.0 = match packet[0] {
            CONNECT => [0x20, 3, 0, 0, 0],
            _ => [0x40, 3, packet[4 + TOPIC.len()], packet[5 + TOPIC.len()], 0],
        };
        self.1 = 0;
        packet.len()
    }

    fn receive(&mut self, space: &mut [u8]) -> usize {
        let count = space.len().min(self.0.len() - self.1);
        space[..count].copy_from_slice(&self.0[self.1..][..count]);
        self.1 += count;
        count
    }
}

async fn count() -> Option<u32> {
    let (mut rx, mut tx) = ([0; 256], [0; 768]);
    let config = ConfigBuilder::new(Buffers::new(&mut rx, &mut tx)).client_id("device").ok()?;
    let mut session = Session::new(config);
    let mut connection = session.connect(Io(Broker([0; 5], 5))).await.ok()?;
    count_instructions(async {
        for _ in 0..COUNTED {
            let message = Publication::bytes(TOPIC, &[0; 64]).qos(QoS::AtLeastOnce);
            let publish = connection.publish(message).await.ok()??;
            while !connection.is_complete(&publish) {
                connection.poll().await.ok()?;
            }
        }
        Some(())
    })
    .await
}

#[cortex_m_rt::entry]
fn main() -> ! {
    report(embassy_futures::block_on(count()))
}
