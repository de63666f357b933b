//! What must hold of an outbox whose flash has been damaged. A fuzz target and a seeded test share
//! this.

use embassy_futures::block_on;
use mqlet_core::client::{Call, Error as CallError, Reply};
use mqlet_core::mqi::Md;
use mqlet_embedded::Run;
use mqlet_embedded::outbox::{Error, Outbox};

use crate::flash::{Flash, PowerCut, SIZE};

/// Takes each call and sends nothing, so that the outbox walks all its records.
struct Nowhere;

impl Run for Nowhere {
    async fn run(&mut self, _: &mut dyn Call) -> Result<Reply, CallError> {
        Ok(Reply::default())
    }
}

/// The outbox is refused, or each call ends with a result or a cause.
///
/// The first byte says how many messages it holds. Each three after it are a place and a new byte.
pub fn damaged(input: &[u8]) {
    let Some((&count, changes)) = input.split_first() else { return };
    let (flash, range, mut record) = (Flash::erased(), 0..SIZE as u32, [0; 64]);
    let explain = |error: Error<PowerCut>| assert!(!error.to_string().is_empty());
    block_on(async {
        let mut outbox = Outbox::open(flash.clone(), range.clone(), &mut record, 1).await.unwrap();
        for number in 0..count % 16 {
            outbox.push(&[number; 20]).await.unwrap();
        }
        for &[high, low, byte] in changes.as_chunks().0 {
            flash.bytes()[usize::from(u16::from_be_bytes([high, low])) % SIZE] = byte;
        }
        let mut outbox = match Outbox::open(flash, range, &mut record, 2).await {
            Ok(outbox) => outbox,
            Err(error) => return explain(error),
        };
        let last = outbox.last().await;
        match outbox.push(b"next").await {
            Ok(number) => assert!(last.ok().is_none_or(|last| number > last)),
            Err(error) => explain(error),
        }
        for _ in 0..2 {
            outbox.send(&mut Nowhere, &Md::new(), 20).await.unwrap_or_else(explain);
        }
    });
}
