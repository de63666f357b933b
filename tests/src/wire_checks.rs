//! What must hold of the codec on any input. The fuzz target and the seeded tests both call this.

use mqlet_core::wire::Frame;

/// A segment that decodes can be explained, and encodes to bytes that decode to the same frame.
pub fn decoder(segment: &[u8]) {
    let mut segment = segment.to_vec();
    // A fuzzer would seldom guess the length.
    let length = (segment.len() as u32).to_be_bytes();
    if let Some(field) = segment.get_mut(4..8) {
        field.copy_from_slice(&length);
    }
    let mut frame = match Frame::decode(&segment) {
        Ok(frame) => frame,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    assert!(!mqlet::capture::explain(&frame).is_empty());
    assert!(!format!("{frame:?}").contains(char::is_control));
    let mut bytes = vec![0; segment.len() + 3];
    let length = frame.encode(&mut bytes).expect("what was decoded can be encoded");
    // Padding that a malformed segment lacked may be taken for its data or its last fields.
    if length == segment.len() {
        assert_eq!(Frame::decode(&bytes[..length]), Ok(frame));
    }
}
