//! The commands that need no queue manager.

use crate::support::Shell;

/// The reply to an MQCMIT, little-endian: completion 2, reason 2003.
pub const REPLY: &str = "S 54534820 0000002c 02 9a 30 00 0000000000000000 22020000 3303 0000 \
                     0000002c 02000000 d3070000 00000000\n";

#[test]
fn decode_explains_each_field_and_goes_on_past_a_bad_segment() {
    let shell = Shell::new();
    shell.write("reply.hex", REPLY);
    let segment = &shell.json("mqlet decode reply.hex --json")[0];
    assert_eq!(
        [&segment["segment_type"], &segment["length"], &segment["fields"]["API.reason"]],
        [0x9a, 44, 2003]
    );

    let ended =
        shell.feed("mqlet decode -", format!("C 0102\n{REPLY}")).expect(1, &["1 of the segments"]);
    assert!(ended.text().contains("0:1 server MQCMIT_REPLY, 44 bytes"));
    assert!(ended.text().contains("2003 MQRC_BACKED_OUT"));
    shell.feed("mqlet decode -", "hello").expect(1, &["line 1"]);
}

#[test]
fn reason_takes_a_number_or_a_name() {
    let shell = Shell::new();
    for code in ["2085", "0x825", "MQRC_UNKNOWN_OBJECT_NAME", "unknown_object_name", "own_object_n"]
    {
        let answer = shell.output(&format!("mqlet reason {code}"));
        assert!(answer.starts_with("2085 MQRC_UNKNOWN_OBJECT_NAME\n  "), "{answer}");
    }
    shell.run("mqlet reason 1").expect(1, &["not the number or the name"]);
}

#[test]
fn completions_know_the_options() {
    assert!(Shell::new().output("mqlet completions bash").contains("--non-persistent"));
}
