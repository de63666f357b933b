//! The least of MQTT 3.1.1 at QoS 1. A client library would take CPU from the broker under test.

use std::io::{BufReader, BufWriter, Read, Write};
use std::net::{SocketAddr, TcpStream};

use anyhow::{Result, ensure};

use super::check_length;
use super::pairs::{Consumer, Producer};
use crate::job::Job;
use crate::network;

const CONNECT: u8 = 0x10;
const CONNACK: u8 = 0x20;
const PUBLISH_AT_QOS_1: u8 = 0x32;
const PUBACK: u8 = 0x40;
const SUBSCRIBE: u8 = 0x82;
const SUBACK: u8 = 0x90;

pub struct Mqtt {
    input: BufReader<TcpStream>,
    output: BufWriter<TcpStream>,
    /// With its length in front.
    topic: Vec<u8>,
    /// The last one read.
    packet: Vec<u8>,
}

pub fn pair(broker: SocketAddr, pair: usize) -> Result<(Mqtt, Mqtt)> {
    let mut consumer = Mqtt::connect(broker, "consumer", pair)?;
    write(&mut consumer.output, SUBSCRIBE, &[&[0, 1], &consumer.topic, &[1]])?;
    consumer.read(SUBACK)?;
    ensure!(consumer.packet == [0, 1, 1], "the broker did not grant QoS 1");
    Ok((Mqtt::connect(broker, "producer", pair)?, consumer))
}

fn string(text: &str) -> Vec<u8> {
    [&(text.len() as u16).to_be_bytes(), text.as_bytes()].concat()
}

fn write(output: &mut impl Write, kind: u8, parts: &[&[u8]]) -> Result<()> {
    output.write_all(&[kind])?;
    let mut length: usize = parts.iter().map(|part| part.len()).sum();
    while length > 0x7f {
        output.write_all(&[length as u8 | 0x80])?;
        length >>= 7;
    }
    output.write_all(&[length as u8])?;
    Ok(parts.iter().try_for_each(|part| output.write_all(part))?)
}

impl Mqtt {
    fn connect(broker: SocketAddr, role: &str, pair: usize) -> Result<Self> {
        let (input, output) = network::buffered(broker)?;
        let mut this = Self { input, output, topic: string(&format!("t{pair}")), packet: vec![] };
        // Level 4, a session that is kept, and no keep-alive.
        let name = string(&format!("{role}{pair}"));
        write(&mut this.output, CONNECT, &[&string("MQTT"), &[4, 0, 0, 0], &name])?;
        this.read(CONNACK)?;
        ensure!(this.packet.ends_with(&[0]), "the broker refused the connection");
        Ok(this)
    }

    fn read(&mut self, expected: u8) -> Result<()> {
        if self.input.buffer().is_empty() {
            self.output.flush()?;
        }
        let mut byte = || {
            let mut byte = [0];
            self.input.read_exact(&mut byte).map(|()| byte[0])
        };
        let (kind, mut length) = (byte()?, 0);
        ensure!(kind == expected, "packet {kind:#x} came, not {expected:#x}");
        for shift in [0, 7, 14, 21] {
            let next = byte()?;
            length |= usize::from(next & 0x7f) << shift;
            if next < 0x80 {
                break;
            }
        }
        self.packet.resize(length, 0);
        Ok(self.input.read_exact(&mut self.packet)?)
    }
}

impl Producer for Mqtt {
    fn send(&mut self, body: &[u8], count: usize) -> Result<()> {
        for id in 1..=count as u16 {
            write(&mut self.output, PUBLISH_AT_QOS_1, &[&self.topic, &id.to_be_bytes(), body])?;
        }
        (0..count).try_for_each(|_| self.read(PUBACK))
    }
}

impl Consumer for Mqtt {
    fn receive(&mut self, job: Job) -> Result<()> {
        for _ in 0..job.count {
            self.read(PUBLISH_AT_QOS_1)?;
            let (id, body) = self.packet[self.topic.len()..].split_at(2);
            check_length(Some(body.len()), job.size)?;
            write(&mut self.output, PUBACK, &[id])?;
        }
        Ok(self.output.flush()?)
    }
}
