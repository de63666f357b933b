//! The XA calls.

use mqlet_core::layout::Writer;
use mqlet_core::wire::{Body, Control, Header, PackedXid, SegmentType, XaHeader, XaVerb};
use mqlet_core::xa::{Vote, XaCode, Xid};

use super::conversation::{Context, Session};

impl Session {
    pub fn xa(
        &mut self,
        context: &mut Context<'_>,
        request: &Header,
        mut head: XaHeader,
        verb: &XaVerb<'_>,
    ) {
        let (engine, id, flags) = (&mut context.shared.engine, self.connection, head.flags());
        let (kind, mut found) = (request.kind(), Vec::new());
        let xid = match verb {
            XaVerb::Branch(packed) => packed.unpack().ok(),
            _ => None,
        };
        // The text of an open names the queue manager, which MQCONN has chosen already.
        let result = match (kind, verb, &xid) {
            (SegmentType::XA_OPEN, ..) => engine.xa_open(id, flags),
            (SegmentType::XA_CLOSE, ..) => engine.xa_close(id, flags),
            (SegmentType::XA_START, _, Some(xid)) => engine.xa_start(id, xid, flags),
            (SegmentType::XA_END, _, Some(xid)) => engine.xa_end(id, xid, flags),
            (SegmentType::XA_PREPARE, _, Some(xid)) => match engine.xa_prepare(id, xid, flags) {
                Ok(Vote::ReadOnly) => Err(XaCode::XA_RDONLY),
                other => other.map(drop),
            },
            (SegmentType::XA_COMMIT, _, Some(xid)) => engine.xa_commit(id, xid, flags),
            (SegmentType::XA_ROLLBACK, _, Some(xid)) => engine.xa_rollback(id, xid, flags),
            (SegmentType::XA_FORGET, _, Some(xid)) => engine.xa_forget(id, xid, flags),
            (_, XaVerb::Recover(count), _) => {
                engine.xa_recover(id, *count, flags).map(|xids| found = xids)
            }
            // No call is asynchronous, so none is there to complete.
            (SegmentType::XA_COMPLETE, ..) => Err(XaCode::XAER_PROTO),
            _ => Err(XaCode::XAER_INVAL),
        };
        head.set_code(result.err().unwrap_or(XaCode::XA_OK));
        let verb = match verb {
            XaVerb::Recover(_) => XaVerb::Recover(found.len() as i32),
            _ => XaVerb::Bare,
        };
        let mut header = request.clone();
        header.tail.set_segment_type(kind.reply()).set_control(Control::WHOLE);
        context.link.send(header, Body::Xa { head, verb }, &pack(&found, request).into());
    }
}

fn pack(xids: &[Xid], request: &Header) -> Vec<u8> {
    let mut bytes = vec![0; xids.len() * PackedXid::MAX_LEN];
    let mut writer = Writer::new(&mut bytes, request.dialect());
    xids.iter().for_each(|xid| PackedXid::new(xid).walk(&mut writer));
    let length = writer.finish().expect("there is room for the longest");
    bytes.truncate(length);
    bytes
}
