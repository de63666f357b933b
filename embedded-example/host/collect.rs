//! The other end: prints the readings as they arrive. `MQSERVER` says where the queue manager is.

#[path = "../src/reading.rs"]
mod reading;

use mqlet::{Access, Client, Get, Settings};
use reading::Reading;

fn main() -> anyhow::Result<()> {
    let mut client = Client::connect(&Settings::from_env()?)?;
    let queue = client.open("DEV.QUEUE.1", Access::GET)?;
    loop {
        let mut transaction = client.transaction()?;
        if let Some(message) = transaction.get_with(&queue, &Get::new().wait_forever())? {
            let Reading { number, uptime, celsius } = postcard::from_bytes(message.body())?;
            println!("reading {number}: {celsius:.2} °C, {uptime} ms after start");
        }
        transaction.commit()?;
    }
}
