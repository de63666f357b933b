//! Connect, open, put, get, commit, disconnect. All that outlives a call is static, and so counts
//! as RAM.

#![no_std]
#![no_main]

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

/// A static that is filled in when this line runs, which is once.
macro_rules! place {
    ($type:ty = $value:expr) => {{
        static mut PLACE: MaybeUninit<$type> = MaybeUninit::uninit();
        #[inline(never)]
        fn fill() -> &'static mut $type {
            let place = &raw mut PLACE;
            unsafe { (*place).write($value) }
        }
        fill()
    }};
}

fn workload() -> Option<()> {
    let client =
        place!(Mq = Client::new(Io(Serial::link()), Timer, place!([u8; MIN_BUFFER_LEN] = [0; _])));
    let queue = place!(Object = Object::new());
    let md = place!(Md = Md::zeroed()).reset();
    let data = place!([u8; 64] = [0; _]);
    connect(client)?;
    open(client, queue)?;
    exchange(client, queue, md, data)?;
    client.commit().ok()?;
    client.disconnect().ok().map(drop)
}

#[inline(never)]
fn connect(client: &mut Mq) -> Option<()> {
    // Hidden from the optimiser, so that the code for every setting is weighed.
    client.connect(core::hint::black_box(&CONFIG)).ok().map(drop)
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
