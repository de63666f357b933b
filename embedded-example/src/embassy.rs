//! embassy-net and embassy-time on this board. A real board's HAL supplies both drivers, and its
//! executor uses the wakers that these ignore.

use core::task::{Context, Waker};

use embassy_futures::select::{Either, select};
use embassy_net::driver::{self, Capabilities, HardwareAddress, LinkState};
use embassy_net::tcp::{ConnectError, TcpSocket};
use embassy_net::{Config, Ipv4Cidr, StackResources, StaticConfigV4};
use mqlet_embedded::Instant;

use crate::board::{self, Ethernet, Received, Transmitter};

/// embassy-time as the clock of an mqlet client.
pub struct Clock;

impl mqlet_embedded::asynch::Clock for Clock {
    fn now(&mut self) -> Instant {
        Instant(embassy_time::Instant::now().as_millis())
    }

    async fn wait_until(&mut self, deadline: Instant) {
        embassy_time::Timer::at(embassy_time::Instant::from_millis(deadline.0)).await;
    }
}

/// Runs the network while `program` uses a socket that is connected to the queue manager.
pub async fn with_socket<T>(
    program: impl AsyncFnOnce(&mut TcpSocket<'_>) -> T,
) -> Result<T, ConnectError> {
    let config = Config::ipv4_static(StaticConfigV4 {
        address: Ipv4Cidr::new(crate::ADDRESS, crate::PREFIX_LEN),
        gateway: None,
        dns_servers: Default::default(),
    });
    let mut resources = StackResources::<1>::new();
    let (stack, mut runner) =
        embassy_net::new(Ethernet::enable(), config, &mut resources, board::random());
    let (mut incoming, mut outgoing) = ([0; 1024], [0; 1024]);
    let mut socket = TcpSocket::new(stack, &mut incoming, &mut outgoing);
    socket.set_timeout(Some(embassy_time::Duration::from_secs(30)));
    let work = async {
        socket.connect(crate::SERVER).await?;
        Ok(program(&mut socket).await)
    };
    let Either::First(result) = select(work, runner.run()).await;
    result
}

struct Time;

embassy_time_driver::time_driver_impl!(static TIME: Time = Time);

impl embassy_time_driver::Driver for Time {
    fn now(&self) -> u64 {
        board::millis()
    }

    fn schedule_wake(&self, _: u64, _: &Waker) {}
}

impl driver::Driver for Ethernet {
    type RxToken<'a> = Received<'a>;
    type TxToken<'a> = Transmitter<'a>;

    fn receive(&mut self, _: &mut Context<'_>) -> Option<(Received<'_>, Transmitter<'_>)> {
        self.next_frame()
    }

    fn transmit(&mut self, _: &mut Context<'_>) -> Option<Transmitter<'_>> {
        Some(self.transmitter())
    }

    fn link_state(&mut self, _: &mut Context<'_>) -> LinkState {
        LinkState::Up
    }

    fn capabilities(&self) -> Capabilities {
        let mut capabilities = Capabilities::default();
        capabilities.max_transmission_unit = board::MTU;
        capabilities
    }

    fn hardware_address(&self) -> HardwareAddress {
        HardwareAddress::Ethernet(board::MAC)
    }
}

impl driver::RxToken for Received<'_> {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, read: F) -> R {
        read(self.0)
    }
}

impl driver::TxToken for Transmitter<'_> {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, length: usize, fill: F) -> R {
        self.send(length, fill)
    }
}
