//! Puts a message over TLS 1.3, on a server named `mq.example` that `ca.der` vouches for.

#![no_std]
#![no_main]

use embassy_net::tcp::TcpSocket;
use embassy_time::{Duration, with_timeout};
use mqlet_embedded::asynch::Client;
use mqlet_embedded::client::Transport;
use mqlet_embedded::mqi::{Format, Md, OpenOptions, Persistence, Pmo};
use mqlet_embedded::{Config, Error, MIN_BUFFER_LEN, Object};
use mqlet_example::embassy::{Clock, with_socket};
use mqlet_example::{CHANNEL, READINGS, board};
use verified_tls::{RECORD_LEN, Trust};

#[cortex_m_rt::entry]
fn main() -> ! {
    // In the future it would be on the stack twice, which is more than the board has.
    static mut INCOMING: [u8; RECORD_LEN] = [0; RECORD_LEN];
    board::run(async {
        let put = with_socket(async |socket| put_text(socket, INCOMING).await);
        put.await.expect("the server is unreachable")
    })
}

async fn put_text(
    socket: &mut TcpSocket<'_>,
    incoming: &mut [u8; RECORD_LEN],
) -> Result<(), Error> {
    // A product has this in flash, by `include_bytes!`.
    let mut authority = [0; 1024];
    let length = board::File::open(c"ca.der", false).expect("no ca.der").read(&mut authority);
    let trust =
        Trust { authority: &authority[..length], name: "mq.example", now: board::unix_time() };
    let mut outgoing = [0; 1024];
    let tls = verified_tls::connect(socket, incoming, &mut outgoing, &trust, Random);
    let tls = with_timeout(Duration::from_secs(30), tls).await.expect("the server is silent");

    let mut buffer = [0; MIN_BUFFER_LEN];
    let mut client = Client::new(tls.expect("TLS failed"), Clock, &mut buffer);
    client.connect(&Config { transport: Transport::Tls, ..Config::new(CHANNEL) }).await?;
    let mut queue = Object::new();
    client.open_queue(&READINGS, OpenOptions::OUTPUT, &mut queue).await?;
    let mut md = Md::new();
    md.set_format(Format::STRING).set_persistence(Persistence::PERSISTENT);
    client.put(&queue, &mut md, &mut Pmo::new(), b"sent over TLS").await?;
    client.disconnect().await.map(drop)
}

struct Random;

impl rand_core::CryptoRng for Random {}

impl rand_core::RngCore for Random {
    fn next_u32(&mut self) -> u32 {
        board::random() as u32
    }

    fn next_u64(&mut self) -> u64 {
        board::random()
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        board::fill_random(bytes);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), rand_core::Error> {
        self.fill_bytes(bytes);
        Ok(())
    }
}
