//! The clients for firmware, on this machine's TCP.

use std::io::{self, BufReader, BufWriter, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpStream};
use std::task::Poll;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use mqlet_core::client::{Call, Commit, Config, Connect, Get, Object, Open, Put, Reply};
use mqlet_core::mqi::{ChannelName, Gmo, Md, Name, Od, OpenOptions, Persistence, Pmo, PutOptions};
use mqlet_embedded::{MIN_BUFFER_LEN, asynch, blocking};
use smoltcp::iface::{self, Interface, SocketSet};
use smoltcp::phy::{Loopback, Medium};
use smoltcp::socket::tcp::{Socket, SocketBuffer};
use smoltcp::wire::{HardwareAddress, IpCidr};

use super::{check_length, payload};
use crate::job::{Job, QUEUE, Workload};
use crate::network;

/// Connects, and gives what does the jobs.
fn jobs(
    mut run: impl FnMut(&mut dyn Call) -> Result<Reply>,
) -> Result<impl FnMut(Job) -> Result<()>> {
    run(&mut Connect::new(&Config::new(ChannelName::name("DEV.APP.SVRCONN")?)))?;
    let (mut od, mut queue, mut data) = (Od::new(), Object::new(), payload());
    od.set_object_name(Name::name(QUEUE)?);
    run(&mut Open::new(&mut od, OpenOptions::OUTPUT | OpenOptions::INPUT_SHARED, &mut queue))?;
    Ok(move |Job { workload, size, count }| {
        for _ in 0..count {
            let (mut md, mut pmo, data) = (Md::new(), Pmo::new(), &mut data[..size]);
            md.set_persistence(Persistence::NOT_PERSISTENT);
            match workload {
                Workload::Put => _ = run(&mut Put::new(&queue, &mut md, &mut pmo, &*data))?,
                Workload::Commit => {
                    pmo.set_options(PutOptions::SYNCPOINT);
                    run(&mut Put::new(&queue, &mut md, &mut pmo, &*data))?;
                    run(&mut Commit)?;
                }
                Workload::Get => {
                    let reply = run(&mut Get::new(&mut queue, &mut md, &mut Gmo::new(), data))?;
                    check_length(Some(reply.length), size)?;
                }
                _ => bail!("this client lacks the workload"),
            }
        }
        Ok(())
    })
}

fn buffer() -> &'static mut [u8] {
    vec![0; MIN_BUFFER_LEN].leak()
}

pub fn embedded_io(server: SocketAddr) -> Result<impl FnMut(Job) -> Result<()>> {
    let clock = Clock(Instant::now());
    let mut client = blocking::Client::new(Transport::to(server)?, move || clock.read(), buffer());
    jobs(move |call| Ok(client.run(call)?))
}

pub fn embedded_io_async(server: SocketAddr) -> Result<impl FnMut(Job) -> Result<()>> {
    let mut client = asynch::Client::new(Transport::to(server)?, Clock(Instant::now()), buffer());
    jobs(move |call| Ok(embassy_futures::block_on(client.run(call))?))
}

struct Clock(Instant);

impl Clock {
    fn read(&self) -> mqlet_embedded::Instant {
        mqlet_embedded::Instant(self.0.elapsed().as_millis() as u64)
    }
}

impl asynch::Clock for Clock {
    fn now(&mut self) -> mqlet_embedded::Instant {
        self.read()
    }

    async fn wait_until(&mut self, deadline: mqlet_embedded::Instant) {
        while self.read() < deadline {
            embassy_futures::yield_now().await;
        }
    }
}

/// Always ready, since it blocks.
struct Transport {
    input: BufReader<TcpStream>,
    output: BufWriter<TcpStream>,
}

impl Transport {
    fn to(server: SocketAddr) -> io::Result<Self> {
        network::buffered(server).map(|(input, output)| Self { input, output })
    }
}

impl embedded_io::ErrorType for Transport {
    type Error = io::Error;
}

impl embedded_io::Read for Transport {
    fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        self.input.read(space)
    }
}

impl embedded_io::Write for Transport {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

impl embedded_io_async::Read for Transport {
    async fn read(&mut self, space: &mut [u8]) -> io::Result<usize> {
        self.input.read(space)
    }
}

impl embedded_io_async::Write for Transport {
    async fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes)
    }

    async fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

impl embedded_io::ReadReady for Transport {
    fn read_ready(&mut self) -> io::Result<bool> {
        Ok(true)
    }
}

impl embedded_io::WriteReady for Transport {
    fn write_ready(&mut self) -> io::Result<bool> {
        Ok(true)
    }
}

/// The client's socket talks to another of smoltcp's, whose bytes go on to the queue manager. That
/// needs no network device, and so no privilege.
pub fn smoltcp(server: SocketAddr) -> Result<impl FnMut(Job) -> Result<()>> {
    let (mut upstream, began) = (network::connect(server)?, Instant::now());
    let now = move || smoltcp::time::Instant::from_micros(began.elapsed().as_micros() as i64);
    let mut device = Loopback::new(Medium::Ip);
    let mut interface = Interface::new(iface::Config::new(HardwareAddress::Ip), &mut device, now());
    interface.update_ip_addrs(|all| all.extend([IpCidr::new(Ipv4Addr::LOCALHOST.into(), 8)]));
    let [mut near, mut far] = [(); 2].map(|()| {
        let buffer = || SocketBuffer::new(vec![0; 32 << 10]);
        let mut socket = Socket::new(buffer(), buffer());
        socket.set_nagle_enabled(false);
        socket
    });
    far.listen(1414)?;
    near.connect(interface.context(), (Ipv4Addr::LOCALHOST, 1414), 49152)?;
    let mut sockets = SocketSet::new(Vec::new());
    let (near, far) = (sockets.add(near), sockets.add(far));

    let (mut client, mut bytes) =
        (mqlet_embedded::smoltcp::Client::new(buffer()), vec![0; 16 << 10]);
    jobs(move |call| {
        client.start()?;
        loop {
            let time = now();
            if let Poll::Ready(result) = client.poll(time, sockets.get_mut(near), call) {
                return Ok(result?);
            }
            let mut has_moved = false;
            while interface.poll(time, &mut device, &mut sockets) != iface::PollResult::None {
                has_moved = true;
            }
            let socket = sockets.get_mut::<Socket>(far);
            if socket.can_recv() {
                let count = socket.recv_slice(&mut bytes)?;
                upstream.write_all(&bytes[..count])?;
            } else if !has_moved {
                let count = upstream.read(&mut bytes)?;
                ensure!(
                    count > 0 && socket.send_slice(&bytes[..count])? == count,
                    "the link broke"
                );
            }
        }
    })
}
