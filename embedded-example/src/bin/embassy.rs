//! Puts one reading over embassy-net.

#![no_std]
#![no_main]

use embassy_net::tcp::TcpSocket;
use mqlet_embedded::asynch::Client;
use mqlet_embedded::mqi::{Md, OpenOptions, Pmo};
use mqlet_embedded::{Config, MIN_BUFFER_LEN, Object, postcard};
use mqlet_example::embassy::{Clock, with_socket};
use mqlet_example::reading::Reading;
use mqlet_example::{CHANNEL, READINGS, board};

#[cortex_m_rt::entry]
fn main() -> ! {
    board::run(async { with_socket(put_reading).await.expect("the server is unreachable") })
}

async fn put_reading(socket: &mut TcpSocket<'_>) -> Result<(), postcard::Error> {
    let mut buffer = [0; MIN_BUFFER_LEN];
    let mut client = Client::new(socket, Clock, &mut buffer).with_cancel_safe_writes();
    let peer = client.connect(&Config::new(CHANNEL)).await?;
    let mut queue = Object::new();
    client.open_queue(&READINGS, OpenOptions::OUTPUT, &mut queue).await?;
    let reading = Reading { number: 1, uptime: board::millis(), celsius: board::celsius() };
    client.put_value(&queue, &mut Md::new(), &mut Pmo::new(), &reading).await?;
    client.disconnect().await?;
    defmt::info!("put a reading on {}", peer.name);
    Ok(())
}
