//! A server that keeps no queues, and makes up a plausible answer to each request.

use mqlet_core::layout::{ByteOrder, Dialect, Structure};
use mqlet_core::mqi::*;
use mqlet_core::wire::*;
use mqlet_core::xa::XaCode;

use super::{Segments, Server};
use crate::recipe::Recipe;

const EBCDIC: Dialect = Dialect { order: ByteOrder::Big, ccsid: 500 };
const REASONS: [i32; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 0, 2003, 2033, 2079, 2080, 2124, 2136, 2549];

pub struct Scripted {
    form: Form,
    dialect: Dialect,
    output: Segments,
}

impl Default for Scripted {
    fn default() -> Self {
        Self { form: Form::Plain, dialect: Dialect::CANONICAL, output: Vec::new() }
    }
}

impl Server for Scripted {
    fn accept(&mut self) {
        *self = Self::default();
    }

    fn answer(&mut self, recipe: &mut Recipe<'_>, segment: &[u8]) -> Segments {
        let frame = Frame::decode(segment).unwrap();
        if recipe.fault().is_some() {
            let action = SocketAction::new().set_action(Action(recipe.below(9) as i32)).clone();
            let kind = SegmentType(recipe.pick(&[0x0c, 0x0c, 0x09, 0x05, 0x0f, 0x0d]));
            self.send(kind, 0, Body::SocketAction(action), &[]);
        }
        if !recipe.is_used_up() && frame.header.control().contains(Control::LAST) {
            self.reply(recipe, frame);
        }
        std::mem::take(&mut self.output)
    }

    fn wait(&mut self, _: &mut Recipe<'_>, most: u64) -> (u64, Segments) {
        (most, Vec::new())
    }
}

impl Scripted {
    fn reply(&mut self, recipe: &mut Recipe<'_>, mut frame: Frame<'_>) {
        let (kind, confirms) =
            (frame.header.kind(), frame.header.control().contains(Control::CONFIRM));
        let data = &[9; 1400][..recipe.below(8) * 200];
        match &mut frame.body {
            Body::InitialData(Partial { value: id, .. }) => {
                let conversations = id.conversations().min(recipe.below(3) as u32);
                id.set_conversations(conversations).set_segment_size(1024);
                id.set_capabilities3(Capabilities3(recipe.byte()))
                    .set_heartbeat(recipe.below(3) as u32);
                self.dialect = recipe.pick(&[Dialect::CANONICAL, Dialect::CANONICAL, EBCDIC]);
                self.send(kind, 0, frame.body, &[]);
                self.form = if conversations == 0 { Form::Plain } else { Form::Conversation };
            }
            Body::Authentication { .. } => self.send(SegmentType::STATUS, 0, Body::Other, &[]),
            Body::MessageRequest { request, .. } => {
                let mut news = Notification::new();
                let code = Notice(recipe.below(18) as i32);
                news.set_handle(request.handle()).set_code(code).set_value(2016);
                if recipe.one_in(2) {
                    self.send(SegmentType::NOTIFICATION, 1, Body::Notification(news.clone()), &[]);
                } else {
                    let (mut piece, mut start) = (MessagePiece::new(), MessageStart::new());
                    piece.set_handle(request.handle());
                    start.set_sent_length(data.len() as u32).set_full_length(data.len() as u32);
                    let body = Body::Message { piece, start, queue: &[], md: Md::new() };
                    self.send(SegmentType::ASYNC_MESSAGE, 1, body, data);
                }
                if confirms {
                    self.send(SegmentType::NOTIFICATION, 3, Body::Notification(news), &[]);
                }
            }
            Body::Notification(_) if confirms => self.send(kind, 3, frame.body, &[]),
            Body::Xa { head, verb } => {
                head.set_code(XaCode(recipe.pick(&[0, 0, 0, 0, 3, 4, 5, 6, 7, 100, -3, -6, -9])));
                *verb = if kind == SegmentType::XA_RECOVER { verb.clone() } else { XaVerb::Bare };
                self.send(kind.reply(), 0, frame.body, &[]);
            }
            Body::Call { api, verb } => {
                let reason = Reason(recipe.pick(&REASONS));
                let completion = if reason == Reason::NONE { 0 } else { recipe.pick(&[1, 2]) };
                let handle = Handle(recipe.pick(&[2, 4]));
                api.set_completion(Completion(completion)).set_reason(reason).set_handle(handle);
                let mut entry = SpiVerbEntry::new();
                entry.set_verb(SpiVerb::OPEN).set_in_version(2);
                let table = [&1_i32.to_le_bytes(), entry.as_bytes()].concat();
                let data = match verb {
                    Verb::Get { length, .. } => {
                        *length = data.len() as i32;
                        data
                    }
                    Verb::Attributes { counts, .. } => {
                        counts.set_characters(data.len() as u32);
                        data
                    }
                    Verb::Spi(_) if self.dialect == EBCDIC => &[0; 4],
                    Verb::Spi(_) => &table[..],
                    _ => &[],
                };
                self.send(kind.reply(), 0, frame.body, data);
            }
            _ if kind.is_call() => {
                let (md, pmo) = (Md::new(), Pmo::new());
                let verb = Verb::Put { object: None, md, pmo, records: &[], length: 0 };
                self.send(kind.reply(), 0, Body::Call { api: ApiHeader::new(), verb }, &[]);
            }
            _ if confirms => self.send(kind, 0, Body::Other, &[]),
            _ => {}
        }
    }

    fn send(&mut self, kind: SegmentType, request: u32, body: Body<'_>, data: &[u8]) {
        let header = Header { request, ..Header::new(self.form, self.dialect, kind) };
        let keep = |head: &[u8], data: &[u8], padding: &[u8]| {
            self.output.push([head, data, padding].concat());
        };
        _ = Frame { header, body, data }.encode_segments(1024, &mut [0; 1024], keep);
    }
}
