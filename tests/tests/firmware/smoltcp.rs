//! The smoltcp client, over real TCP on a loopback interface, with windows of 200 bytes.

use std::task::Poll;

use embedded_io::{Read, Write};
use mqlet_core::client::{Call, Cause, Commit, Connect, Timeout};
use mqlet_embedded::smoltcp::Client;
use mqlet_embedded::{Error, MIN_BUFFER_LEN, Reply, Run};
use smoltcp::iface::{Config, Interface, SocketHandle, SocketSet};
use smoltcp::phy::{Loopback, Medium};
use smoltcp::socket::tcp::{Socket, SocketBuffer, State};
use smoltcp::time::Instant;
use smoltcp::wire::{EthernetAddress, IpAddress, IpCidr};

use super::clients::{check_other_calls, round_trip};
use super::world::*;

const HOST: IpAddress = IpAddress::v4(127, 0, 0, 1);

struct Network<'b> {
    world: World,
    device: Loopback,
    interface: Interface,
    sockets: SocketSet<'static>,
    near: SocketHandle,
    far: SocketHandle,
    client: Client<'b>,
    /// Joins the far socket to the queue manager.
    link: Link,
    /// After this many more calls, the far end closes its half.
    calls_until_close: usize,
    is_silent: bool,
}

impl<'b> Network<'b> {
    fn new(buffer: &'b mut [u8]) -> Self {
        let (world, mut device) = (World::new(), Loopback::new(Medium::Ethernet));
        let config = Config::new(EthernetAddress([2, 0, 0, 0, 0, 1]).into());
        let mut interface = Interface::new(config, &mut device, Instant::ZERO);
        interface.update_ip_addrs(|list| list.extend([IpCidr::new(HOST, 8)]));
        let mut sockets = SocketSet::new(vec![]);
        let window = || SocketBuffer::new(vec![0; 200]);
        let [near, far] = [(); 2].map(|()| {
            let mut socket = Socket::new(window(), window());
            socket.set_ack_delay(None);
            sockets.add(socket)
        });
        let (client, link, calls_until_close) = (Client::new(buffer), world.link(), usize::MAX);
        let is_silent = false;
        Self {
            world,
            device,
            interface,
            sockets,
            near,
            far,
            client,
            link,
            calls_until_close,
            is_silent,
        }
    }

    fn dial(&mut self, port: u16) {
        self.link = self.world.link();
        self.client.reset();
        self.sockets.get_mut::<Socket>(self.far).listen(1414).unwrap();
        let socket = self.sockets.get_mut::<Socket>(self.near);
        socket.connect(self.interface.context(), (HOST, 1414), port).unwrap();
    }

    fn now(&self) -> Instant {
        Instant::from_millis(self.world.millis() as i64)
    }

    fn turn(&mut self) {
        if self.is_silent {
            return self.world.pass_time(self.client.deadline().total_millis() as u64);
        }
        self.world.pass_time(0);
        self.interface.poll(self.now(), &mut self.device, &mut self.sockets);
        let (far, link) = (self.sockets.get_mut::<Socket>(self.far), &mut self.link);
        if self.calls_until_close == 0 && far.state() == State::Established {
            far.close();
        } else if far.may_send() {
            _ = far.recv(|bytes| (link.write(bytes).unwrap_or(0), ()));
            _ = far.send(|space| (link.read(space).unwrap(), ()));
        }
    }

    fn states(&self) -> [State; 2] {
        [self.near, self.far].map(|handle| self.sockets.get::<Socket>(handle).state())
    }
}

impl Run for Network<'_> {
    async fn run(&mut self, call: &mut dyn Call) -> Result<Reply, Error> {
        self.client.start()?;
        loop {
            let now = self.now();
            if let Poll::Ready(result) =
                self.client.poll(now, self.sockets.get_mut(self.near), call)
            {
                self.calls_until_close = self.calls_until_close.saturating_sub(1);
                return result;
            }
            self.turn();
        }
    }
}

#[test]
fn a_long_message_passes_through_small_windows_and_a_disconnect_closes_the_socket() {
    let mut buffer = [0; MIN_BUFFER_LEN];
    let mut network = Network::new(&mut buffer);
    network.dial(50_000);
    assert_eq!(finish(round_trip(&mut network, 40_000)), Ok(()));
    (0..5).for_each(|_| network.turn());
    assert_eq!(network.states(), [State::FinWait2, State::CloseWait]);
}

#[test]
fn offers_the_calls_that_a_round_trip_leaves_out() {
    let mut buffer = [0; 1024];
    let mut network = Network::new(&mut buffer);
    network.dial(50_000);
    let world = network.world.clone();
    assert_eq!(finish(check_other_calls(&mut network, &world)), Ok(()));
}

#[test]
fn a_link_that_goes_silent_ends_the_call_at_its_deadline() {
    let mut buffer = [0; MIN_BUFFER_LEN];
    let mut network = Network::new(&mut buffer);
    network.dial(50_000);
    finish(network.run(&mut Connect::new(&CONFIG))).unwrap();
    network.is_silent = true;
    let start = network.world.millis();
    let error = finish(network.run(&mut Commit)).unwrap_err();
    assert_eq!(error.cause, Cause::Timeout(Timeout::Request));
    assert_eq!(network.world.millis() - start, u64::from(CONFIG.timeouts.request));
    assert_eq!(network.states()[0], State::Closed);
}

#[test]
fn after_a_close_by_the_peer_at_any_step_the_next_connect_succeeds() {
    for calls in 0..9 {
        let mut buffer = [0; MIN_BUFFER_LEN];
        let mut network = Network::new(&mut buffer);
        network.calls_until_close = calls;
        network.dial(50_000);
        assert_eq!(finish(round_trip(&mut network, 10)).unwrap_err().cause, Cause::Transport);
        network.turn();
        network.turn();
        assert_eq!(network.states(), [State::Closed; 2]);

        network.calls_until_close = usize::MAX;
        network.dial(50_001);
        assert_eq!(finish(round_trip(&mut network, 10)), Ok(()));
    }
}

#[test]
fn a_socket_that_never_opens_fails_at_the_deadline() {
    let mut buffer = [0; MIN_BUFFER_LEN];
    let mut network = Network::new(&mut buffer);
    network.is_silent = true;
    network.dial(50_000);
    let error = finish(round_trip(&mut network, 10)).unwrap_err();
    assert_eq!(error.cause, Cause::Timeout(Timeout::Connect));
    assert_eq!(network.world.millis(), u64::from(CONFIG.timeouts.connect));
    assert_eq!(network.states()[0], State::Closed);
}

#[test]
fn an_idle_client_notices_a_close() {
    let mut buffer = [0; MIN_BUFFER_LEN];
    let mut network = Network::new(&mut buffer);
    network.calls_until_close = 1;
    network.dial(50_000);
    finish(network.run(&mut Connect::new(&CONFIG))).unwrap();
    let poll = |network: &mut Network<'_>| {
        network.client.poll_idle(network.now(), network.sockets.get_mut(network.near))
    };
    assert_eq!(poll(&mut network), Ok(()));
    (0..5).for_each(|_| network.turn());
    assert_eq!(poll(&mut network).unwrap_err().cause, Cause::Transport);
}
