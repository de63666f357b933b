//! Every captured segment decodes, and encodes again to the same bytes.

use mqlet_core::wire::{Body, Frame, Header, MessagePiece, MessageStart};

#[test]
fn every_segment_encodes_to_the_bytes_that_it_was_decoded_from() {
    let mut count = 0;
    for (place, connection) in crate::connections() {
        for segment in &connection.segments {
            let mut frame = segment.frame().unwrap();
            assert_ne!(frame.body, Body::Other, "not understood, in {place}");
            let mut again = vec![0; segment.bytes.len()];
            assert_eq!(frame.encode(&mut again), Ok(again.len()), "in {place}");

            // A server's padding may hold anything: before a message's descriptor, and after its data.
            let mut captured = segment.bytes.clone();
            if let Body::Message { queue, .. } = frame.body {
                let name_end =
                    Header::MAX_LEN + MessagePiece::LEN + MessageStart::LEN + queue.len();
                captured[name_end..name_end.next_multiple_of(4)].fill(0);
                captured[again.len() - frame.data.len().wrapping_neg() % 4..].fill(0);
            }
            assert_eq!(again, captured, "in {place}");
            count += 1;
        }
    }
    println!("{count} segments");
}

#[test]
fn the_call_length_that_we_work_out_for_a_reply_is_the_real_servers() {
    for (place, connection) in crate::connections() {
        for segment in &connection.segments {
            let mut frame: Frame = segment.frame().unwrap();
            let (true, Body::Call { api, .. }) = (frame.header.kind().is_reply(), &mut frame.body)
            else {
                continue;
            };
            api.set_call_length(Default::default());
            let mut again = Vec::new();
            let send =
                |head: &[u8], data: &[u8], padding: &[u8]| again = [head, data, padding].concat();
            frame.encode_segments(32_748, &mut [0; 2048], send).unwrap();
            assert_eq!(again, segment.bytes, "in {place}");
        }
    }
}
