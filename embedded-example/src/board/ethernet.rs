//! The Stellaris Ethernet controller, polled. The real chip also needs its clock and PHY set up.

use smoltcp::phy::{self, DeviceCapabilities};
use smoltcp::time::Instant;

/// The address that QEMU gives the controller.
pub const MAC: [u8; 6] = [0x52, 0x54, 0x00, 0x12, 0x34, 0x56];
pub const MTU: usize = 1514;

const HEADER_LEN: usize = 14;
/// In both FIFOs, a length of two bytes comes before the frame.
const START: usize = 2;
const CHECKSUM_LEN: usize = 4;

/// A frame as the FIFOs hold it, in whole words.
type Packet = [u8; START + MTU + CHECKSUM_LEN];

#[derive(Clone, Copy)]
enum Register {
    InterruptMask = 0x04,
    ReceiveControl = 0x08,
    TransmitControl = 0x0c,
    Data = 0x10,
    FramesWaiting = 0x34,
    TransmitRequest = 0x38,
}

impl Register {
    fn address(self) -> *mut u32 {
        (0x4004_8000 + self as usize) as *mut u32
    }

    fn read(self) -> u32 {
        // SAFETY: it is a register of this board.
        unsafe { self.address().read_volatile() }
    }

    fn write(self, value: u32) {
        // SAFETY: it is a register of this board, and the controller does no DMA.
        unsafe { self.address().write_volatile(value) }
    }
}

pub struct Ethernet {
    incoming: Packet,
    outgoing: Packet,
}

pub struct Received<'a>(pub &'a mut [u8]);

pub struct Transmitter<'a>(&'a mut Packet);

impl Ethernet {
    pub fn enable() -> Self {
        const RESET_FIFO: u32 = 0x10;
        const DROP_BAD_CHECKSUMS: u32 = 0x08;
        const ON: u32 = 0x01;
        const PAD_CHECKSUM_AND_FULL_DUPLEX: u32 = 0x0e;
        Register::InterruptMask.write(0);
        Register::ReceiveControl.write(DROP_BAD_CHECKSUMS | RESET_FIFO);
        Register::ReceiveControl.write(DROP_BAD_CHECKSUMS | ON);
        Register::TransmitControl.write(PAD_CHECKSUM_AND_FULL_DUPLEX | ON);
        Self { incoming: [0; _], outgoing: [0; _] }
    }

    /// The next frame, and the means to answer it. One that is too long is dropped.
    pub fn next_frame(&mut self) -> Option<(Received<'_>, Transmitter<'_>)> {
        if Register::FramesWaiting.read() & 0x3f == 0 {
            return None;
        }
        let first = Register::Data.read();
        let length = usize::from(first as u16);
        let rest = (1..length.div_ceil(4)).map(|_| Register::Data.read());
        let mut slots = self.incoming.as_chunks_mut().0.iter_mut();
        for word in [first].into_iter().chain(rest) {
            *slots.next().unwrap_or(&mut [0; 4]) = word.to_le_bytes();
        }
        let frame = self.incoming.get_mut(START..length.checked_sub(CHECKSUM_LEN)?)?;
        Some((Received(frame), Transmitter(&mut self.outgoing)))
    }

    pub fn transmitter(&mut self) -> Transmitter<'_> {
        Transmitter(&mut self.outgoing)
    }
}

impl Transmitter<'_> {
    /// Sends the frame of `length` bytes that `fill` writes.
    pub fn send<R>(self, length: usize, fill: impl FnOnce(&mut [u8]) -> R) -> R {
        self.0[..START].copy_from_slice(&((length - HEADER_LEN) as u16).to_le_bytes());
        let result = fill(&mut self.0[START..][..length]);
        for word in &self.0.as_chunks().0[..(START + length).div_ceil(4)] {
            Register::Data.write(u32::from_le_bytes(*word));
        }
        Register::TransmitRequest.write(1);
        result
    }
}

impl phy::Device for Ethernet {
    type RxToken<'a> = Received<'a>;
    type TxToken<'a> = Transmitter<'a>;

    fn receive(&mut self, _: Instant) -> Option<(Received<'_>, Transmitter<'_>)> {
        self.next_frame()
    }

    fn transmit(&mut self, _: Instant) -> Option<Transmitter<'_>> {
        Some(self.transmitter())
    }

    fn capabilities(&self) -> DeviceCapabilities {
        let mut capabilities = DeviceCapabilities::default();
        capabilities.max_transmission_unit = MTU;
        capabilities
    }
}

impl phy::RxToken for Received<'_> {
    fn consume<R, F: FnOnce(&[u8]) -> R>(self, read: F) -> R {
        read(self.0)
    }
}

impl phy::TxToken for Transmitter<'_> {
    fn consume<R, F: FnOnce(&mut [u8]) -> R>(self, length: usize, fill: F) -> R {
        self.send(length, fill)
    }
}
