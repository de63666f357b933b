//! Connect, subscribe, publish at QoS 1, receive, disconnect. It is weighed, not run.

#![no_std]
#![no_main]

use mqlet_footprint::{Io, Serial, report_stack};
use rust_mqtt::buffer::BumpBuffer;
use rust_mqtt::client::Client;
use rust_mqtt::client::event::Event;
use rust_mqtt::client::options::*;
use rust_mqtt::types::{MqttString, TopicFilter, TopicName};

async fn workload() -> Option<()> {
    let mut storage = [0; 1024];
    let mut buffer = BumpBuffer::new(&mut storage);
    let mut client = Client::<'_, '_, _, _, 1, 1, 1, 0, 0, 0, 0>::new(&mut buffer);
    let name = MqttString::from_str("device").ok();
    client.connect(Io(Serial::link()), &ConnectOptions::new(), name).await.ok()?;
    let topic = TopicName::new(MqttString::from_str("readings").ok()?)?;
    let options = SubscriptionOptions::new().at_least_once();
    client
        .subscribe(TopicFilter::new(MqttString::from_str("readings").ok()?)?, &options)
        .await
        .ok()?;
    let options = PublicationOptions::new(TopicReference::Name(topic)).at_least_once();
    client.publish(&options, [0; 64].as_slice().into()).await.ok()?;
    while !matches!(client.poll().await.ok()?, Event::Publish(_)) {}
    client.disconnect(&DisconnectOptions::new()).await.ok().map(drop)
}

#[cortex_m_rt::entry]
fn main() -> ! {
    report_stack(|| embassy_futures::block_on(workload()))
}
