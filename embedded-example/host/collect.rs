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
            // `from_bytes` would take any longer message for a reading too.
            let Ok((Reading { number, uptime, celsius }, [])) =
                postcard::take_from_bytes(message.body())
            else {
                anyhow::bail!("the next message is not a reading, and stays on DEV.QUEUE.1");
            };
            println!("reading {number}: {celsius:.2} °C, {uptime} ms after start");
        }
        transaction.commit()?;
    }
}
