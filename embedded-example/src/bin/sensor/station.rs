//! The main loop's chores: the network, the MQ connection and the sampler.

use core::future::poll_fn;

use mqlet_embedded::client::Call;
use mqlet_embedded::smoltcp::Client;
use mqlet_embedded::{Error, MIN_BUFFER_LEN, Reply, Run};
use mqlet_example::board::{self, Ethernet};
use mqlet_example::{ADDRESS, PREFIX_LEN, SERVER};
use smoltcp::iface::{Config, Interface, SocketHandle, SocketSet, SocketStorage};
use smoltcp::socket::tcp::{Socket, SocketBuffer};
use smoltcp::time::Instant;
use smoltcp::wire::{EthernetAddress, IpCidr};

use crate::sampler::Sampler;

pub struct Memory<'a> {
    sockets: [SocketStorage<'a>; 1],
    incoming: [u8; 1024],
    outgoing: [u8; 1024],
    structures: [u8; MIN_BUFFER_LEN],
}

impl Memory<'_> {
    pub fn new() -> Self {
        let sockets = [SocketStorage::EMPTY];
        Self { sockets, incoming: [0; _], outgoing: [0; _], structures: [0; _] }
    }
}

pub struct Station<'a> {
    pub sampler: Sampler,
    ethernet: Ethernet,
    interface: Interface,
    sockets: SocketSet<'a>,
    socket: SocketHandle,
    client: Client<'a>,
}

impl<'a> Station<'a> {
    pub fn new(memory: &'a mut Memory<'a>) -> Self {
        let mut ethernet = Ethernet::enable();
        let mut config = Config::new(EthernetAddress(board::MAC).into());
        config.random_seed = board::random();
        let mut interface = Interface::new(config, &mut ethernet, now());
        interface.update_ip_addrs(|list| list.extend([IpCidr::new(ADDRESS.into(), PREFIX_LEN)]));
        let mut socket = Socket::new(
            SocketBuffer::new(memory.incoming.as_mut_slice()),
            SocketBuffer::new(memory.outgoing.as_mut_slice()),
        );
        socket.set_nagle_enabled(false);
        let mut sockets = SocketSet::new(memory.sockets.as_mut_slice());
        let socket = sockets.add(socket);
        let client = Client::new(&mut memory.structures);
        Self { sampler: Sampler::new(), ethernet, interface, sockets, socket, client }
    }

    /// Begins a new connection. Its port is new too, since the server may remember the last.
    pub fn dial(&mut self) {
        self.client.reset();
        let port = 49_152 + (board::random() % 16_384) as u16;
        let socket = self.sockets.get_mut::<Socket>(self.socket);
        socket.connect(self.interface.context(), SERVER, port).expect("the socket is in use");
    }

    /// Ends the connection at once, so that the queue manager backs out and frees the marker.
    pub fn hang_up(&mut self) {
        self.sockets.get_mut::<Socket>(self.socket).abort();
        self.do_chores();
    }

    /// Does the chores, and sleeps until the next tick.
    pub async fn rest(&mut self) {
        self.do_chores();
        embassy_futures::yield_now().await;
    }

    fn do_chores(&mut self) {
        self.sampler.poll();
        self.interface.poll(now(), &mut self.ethernet, &mut self.sockets);
    }
}

/// Nothing in this program drops a call, so it never needs cancelling.
impl Run for Station<'_> {
    async fn run(&mut self, call: &mut dyn Call) -> Result<Reply, Error> {
        self.client.start()?;
        poll_fn(|_| {
            self.do_chores();
            let result = self.client.poll(now(), self.sockets.get_mut(self.socket), call);
            // Sends what the client has just written.
            self.do_chores();
            result
        })
        .await
    }
}

fn now() -> Instant {
    Instant::from_millis(board::millis() as i64)
}
