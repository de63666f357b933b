//! A channel's name as a host name.

/// The name by which a queue manager picks `channel`'s certificate during the handshake.
pub fn channel_sni(channel: &str) -> String {
    let spell = |byte: u8| match byte {
        b'A'..=b'Z' | b'0'..=b'9' => char::from(byte.to_ascii_lowercase()).to_string(),
        _ => format!("{byte:02x}-"),
    };
    channel.bytes().map(spell).collect::<String>() + ".chl.mq.ibm.com"
}

#[cfg(test)]
mod tests {
    use super::channel_sni;

    #[test]
    fn spells_ibms_examples() {
        assert_eq!(channel_sni("TO.QMGR1"), "to2e-qmgr1.chl.mq.ibm.com");
        assert_eq!(channel_sni("to.qmgr1"), "74-6f-2e-71-6d-67-72-1.chl.mq.ibm.com");
    }
}
