//! Connect, subscribe, publish at QoS 1, receive, disconnect. It is weighed, not run.

#![no_std]
#![no_main]

use minimq::{Buffers, ConfigBuilder, Publication, QoS, Session, TopicFilter};
use mqlet_footprint::{Io, Serial, report_stack};

async fn workload() -> Option<()> {
    let (mut rx, mut tx) = ([0; 256], [0; 768]);
    let config = ConfigBuilder::new(Buffers::new(&mut rx, &mut tx)).client_id("device").ok()?;
    let mut session = Session::new(config);
    let mut connection = session.connect(Io(Serial::link())).await.ok()?;
    connection.subscribe(&[TopicFilter::new("readings")], &[]).await.ok()?;
    let message = Publication::bytes("readings", &[0; 64]).qos(QoS::AtLeastOnce);
    connection.publish(message).await.ok()?;
    let length = connection.recv().await.ok()?.payload().len();
    connection.disconnect().await.ok()?;
    (length == 64).then_some(())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    report_stack(|| embassy_futures::block_on(workload()))
}
