//! Connect, open, put, get, commit, disconnect. All that outlives a call is static, and so counts
//! as RAM.

#![no_std]
#![no_main]

use core::hint::black_box;
use core::mem::MaybeUninit;

use mqlet_embedded::blocking::{Client, Clock};
use mqlet_embedded::mqi::*;
use mqlet_embedded::{Config, Instant, MIN_BUFFER_LEN, Object};
use mqlet_footprint::{Io, Serial, millis, report_stack};

static CONFIG: Config = Config::new(ChannelName::literal("DEV.APP.SVRCONN"));
static QUEUE: Name = Name::literal("DEV.QUEUE.1");

struct Timer;

impl Clock for Timer {
    fn now(&mut self) -> Instant {
        Instant(millis())
    }
}

type Mq = Client<'static, Io<Serial>, Timer>;

/// Lends a static, when this line runs, which is once.
macro_rules! lend {
    ($type:ty = $value:expr) => {{
        static mut PLACE: $type = $value;
        let place = &raw mut PLACE;
        unsafe { &mut *place }
    }};
}

fn workload() -> Option<()> {
    let buffer = lend!([u8; MIN_BUFFER_LEN] = [0; _]);
    let client = lend!(MaybeUninit<Mq> = MaybeUninit::uninit());
    // Otherwise its address would be compiled into every function, which no real firmware gets.
    let client = black_box(client.write(Client::new(Io(Serial::link()), Timer, buffer)));
    let queue = lend!(Object = Object::new());
    let md = lend!(Md = Md::zeroed()).reset();
    let data = lend!([u8; 64] = [0; _]);
    connect(client)?;
    open(client, queue)?;
    exchange(client, queue, md, data)?;
    client.commit().ok()?;
    client.disconnect().ok().map(drop)
}

// Each of these three has a frame of its own, as the steps of a real firmware would.
#[inline(never)]
fn connect(client: &mut Mq) -> Option<()> {
    // Hidden from the optimiser, so that the code for every setting is weighed.
    client.connect(black_box(&CONFIG)).ok().map(drop)
}

#[inline(never)]
fn open(client: &mut Mq, queue: &mut Object) -> Option<()> {
    client.open_queue(&QUEUE, OpenOptions::OUTPUT | OpenOptions::INPUT_SHARED, queue).ok().map(drop)
}

#[inline(never)]
fn exchange(client: &mut Mq, queue: &mut Object, md: &mut Md, data: &mut [u8]) -> Option<()> {
    client.put(queue, md, Pmo::zeroed().reset(), data).ok()?;
    let mut gmo = Gmo::zeroed();
    let reply = client.get(queue, md, gmo.reset().set_options(GetOptions::SYNCPOINT), data).ok()?;
    (reply.length == data.len()).then_some(())
}

#[cortex_m_rt::entry]
fn main() -> ! {
    report_stack(workload)
}
