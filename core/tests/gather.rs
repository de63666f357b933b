//! Several segments in one write.

use crate::script::*;

const SEGMENT: usize = 1024;

fn open(conversations: u32) -> (Script, Object) {
    let mut terms = terms();
    terms.set_conversations(conversations).set_segment_size(SEGMENT as u32);
    Script::new().connect_and_open(&terms)
}

/// What is offered with room for `more` headers, and whether it may linger. `None` once all is sent.
fn offer(script: &mut Script, call: &mut dyn Call, more: usize) -> Option<(Vec<u8>, bool)> {
    let Step::Send { output, .. } = script.connection.poll(Instant(0), call) else { return None };
    let (mut headers, mut bytes) = (vec![[0xff; _]; more], Vec::new());
    let may_linger = output.gather(&mut headers, |parts| bytes.extend(parts.concat()));
    Some((bytes, may_linger))
}

/// The bytes of a put, sent a slice at a time.
fn request(conversations: u32, data: &[u8]) -> Vec<u8> {
    let (mut script, queue) = open(conversations);
    script.reply_to_put();
    script.run(&mut Put::new(&queue, &mut Md::new(), &mut Pmo::new(), data)).unwrap();
    script.output
}

/// A source that has only so much at hand.
struct Pieces<'a>(&'a [u8], usize);

impl Source for Pieces<'_> {
    fn total_len(&self) -> usize {
        self.0.len()
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        self.0[offset..].chunks(self.1).next().unwrap()
    }
}

#[test]
fn the_bytes_are_the_same_however_much_is_gathered_and_taken_and_only_the_end_may_not_linger() {
    for (conversations, length) in [(0, 5001), (10, 5001), (10, 4440), (10, 100), (10, 0)] {
        let data = pattern(length);
        let expected = request(conversations, &data);
        for (more, stride, at_hand) in [
            (0, usize::MAX, usize::MAX),
            (2, usize::MAX, usize::MAX),
            (9, usize::MAX, usize::MAX),
            (9, 7, usize::MAX),
            (9, SEGMENT, usize::MAX),
            (9, 2 * SEGMENT + 5, usize::MAX),
            (9, usize::MAX, 2500),
            (9, usize::MAX, 100),
        ] {
            let (mut script, queue) = open(conversations);
            let (mut md, mut pmo, mut sent) = (Md::new(), Pmo::new(), 0);
            let mut put = Put::new(&queue, &mut md, &mut pmo, Pieces(&data, at_hand));
            script.connection.start().unwrap();
            while let Some((bytes, may_linger)) = offer(&mut script, &mut put, more) {
                assert!(expected[sent..].starts_with(&bytes), "{length} {more} {stride} {at_hand}");
                assert_eq!(may_linger, sent + bytes.len() < expected.len());
                sent += bytes.len().min(stride);
                script.connection.sent(bytes.len().min(stride));
            }
            assert_eq!(sent, expected.len());
            script.reply_to_put();
            script.resume(Some(&mut put), 1).unwrap().unwrap();
        }
    }
}

#[test]
fn a_cut_leaves_doubt_only_once_the_last_byte_may_have_left() {
    let data = pattern(5001);
    let whole = request(10, &data).len();
    // What the first write takes, if it does not fail, and whether a second then fails.
    for (taken, writes_again, outcome) in [
        (None, false, Outcome::InDoubt),
        (Some(0), false, Outcome::NotDone),
        (Some(1), true, Outcome::NotDone),
        (Some(3 * SEGMENT), true, Outcome::NotDone),
        (Some(whole - 1), false, Outcome::NotDone),
        (Some(whole - 1), true, Outcome::InDoubt),
        (Some(whole), false, Outcome::InDoubt),
    ] {
        let (mut script, queue) = open(10);
        let (mut md, mut pmo) = (Md::new(), Pmo::new());
        let mut put = Put::new(&queue, &mut md, &mut pmo, &data);
        script.connection.start().unwrap();
        assert_eq!(offer(&mut script, &mut put, 9).unwrap().0.len(), whole);
        taken.into_iter().for_each(|count| script.connection.sent(count));
        if writes_again {
            offer(&mut script, &mut put, 9).unwrap();
        }
        script.connection.broken();
        let result = script.resume(Some(&mut put), 1).unwrap();
        assert_eq!(failure(result), (2009, outcome), "{taken:?} {writes_again}");
    }
}

/// A source that has its data at hand, whatever length it claims.
struct Claims<'a>(&'a [u8], usize);

impl Source for Claims<'_> {
    fn total_len(&self) -> usize {
        self.1
    }

    fn chunk(&mut self, offset: usize) -> &[u8] {
        &self.0[offset..]
    }
}

#[test]
fn there_is_more_only_if_the_message_has_it_and_the_source_too() {
    let data = pattern(5001);
    for (at_hand, length, has_more) in [(5001, 5001, true), (5001, 100, false), (100, 5001, false)]
    {
        let (mut script, queue) = open(10);
        let (mut md, mut pmo) = (Md::new(), Pmo::new());
        let mut put = Put::new(&queue, &mut md, &mut pmo, Claims(&data[..at_hand], length));
        script.connection.start().unwrap();
        let Step::Send { output, .. } = script.connection.poll(Instant(0), &mut put) else {
            panic!()
        };
        assert_eq!(output.has_more(), has_more, "{at_hand} of {length}");
        let (bytes, _) = offer(&mut script, &mut put, 9).unwrap();
        assert!(request(10, &data[..length]).starts_with(&bytes));
        assert_eq!(bytes.len() > SEGMENT, has_more);
    }
}
