//! The least of AMQP 0-9-1, with publisher confirms. A client library would take CPU from the
//! broker under test.

use std::io::{BufReader, BufWriter, Read, Write};
use std::net::{SocketAddr, TcpStream};

use anyhow::{Result, ensure};

use super::pairs::{ACKNOWLEDGE_EVERY, Consumer, Producer};
use super::{batches, check_length};
use crate::job::Job;
use crate::network;

/// A class and a method of it. The answer to a method has the next number.
type Method = [u8; 4];

const START: Method = [0, 10, 0, 10];
const START_OK: Method = [0, 10, 0, 11];
const TUNE: Method = [0, 10, 0, 30];
const TUNE_OK: Method = [0, 10, 0, 31];
const OPEN_CONNECTION: Method = [0, 10, 0, 40];
const OPEN_CHANNEL: Method = [0, 20, 0, 10];
const DECLARE_QUEUE: Method = [0, 50, 0, 10];
const QOS: Method = [0, 60, 0, 10];
const CONSUME: Method = [0, 60, 0, 20];
const PUBLISH: Method = [0, 60, 0, 40];
const DELIVER: Method = [0, 60, 0, 60];
const ACK: Method = [0, 60, 0, 80];
const SELECT_CONFIRMS: Method = [0, 85, 0, 10];

const METHOD_FRAME: u8 = 1;
const HEADER_FRAME: u8 = 2;
const BODY_FRAME: u8 = 3;
const FRAME_END: u8 = 0xce;

const RESERVED: &[u8] = &[0, 0];
const EMPTY_TABLE: &[u8] = &[0; 4];

/// The top of the range that RabbitMQ's guide gives for the best throughput.
const PREFETCH: u16 = 300;

pub struct Amqp {
    input: BufReader<TcpStream>,
    output: BufWriter<TcpStream>,
    channel: u8,
    /// With its length in front.
    queue: Vec<u8>,
    is_durable: bool,
    /// How many messages have been sent or received, which is also the tag of the last.
    messages: u64,
    /// The last one read.
    frame: Vec<u8>,
}

pub fn pair(broker: SocketAddr, pair: usize, is_durable: bool) -> Result<(Amqp, Amqp)> {
    let queue = string(&format!("q{pair}-{is_durable}"));
    let mut consumer = Amqp::connect(broker, &queue, is_durable)?;
    consumer.call(DECLARE_QUEUE, &[RESERVED, &queue, &[u8::from(is_durable) << 1], EMPTY_TABLE])?;
    consumer.call(QOS, &[&[0; 4], &PREFETCH.to_be_bytes(), &[0]])?;
    consumer.call(CONSUME, &[RESERVED, &queue, &string("c"), &[0], EMPTY_TABLE])?;
    let mut producer = Amqp::connect(broker, &queue, is_durable)?;
    producer.call(SELECT_CONFIRMS, &[&[0]])?;
    Ok((producer, consumer))
}

fn string(text: &str) -> Vec<u8> {
    [&[text.len() as u8], text.as_bytes()].concat()
}

impl Amqp {
    fn connect(broker: SocketAddr, queue: &[u8], is_durable: bool) -> Result<Self> {
        let ((input, output), queue) = (network::buffered(broker)?, queue.to_vec());
        let mut this =
            Self { input, output, channel: 0, queue, is_durable, messages: 0, frame: Vec::new() };
        this.output.write_all(b"AMQP\0\0\x09\x01")?;
        this.expect(START)?;
        // The account that every new broker has, for loopback only.
        let login = b"\0\0\0\x0c\0guest\0guest";
        this.write(
            METHOD_FRAME,
            &[&START_OK, EMPTY_TABLE, &string("PLAIN"), login, &string("en_US")],
        )?;
        let limits = this.expect(TUNE)?[..6].to_vec();
        this.write(METHOD_FRAME, &[&TUNE_OK, &limits, &[0, 0]])?;
        this.call(OPEN_CONNECTION, &[&string("/"), &[0, 0]])?;
        this.channel = 1;
        this.call(OPEN_CHANNEL, &[&[0]])?;
        Ok(this)
    }

    fn call(&mut self, mut method: Method, arguments: &[&[u8]]) -> Result<()> {
        self.write(METHOD_FRAME, &[&method, &arguments.concat()])?;
        method[3] += 1;
        self.expect(method).map(drop)
    }

    fn write(&mut self, kind: u8, parts: &[&[u8]]) -> Result<()> {
        let length: usize = parts.iter().map(|part| part.len()).sum();
        self.output.write_all(&[kind, 0, self.channel])?;
        self.output.write_all(&(length as u32).to_be_bytes())?;
        parts.iter().try_for_each(|part| self.output.write_all(part))?;
        Ok(self.output.write_all(&[FRAME_END])?)
    }

    fn read(&mut self, expected: u8) -> Result<&[u8]> {
        self.output.flush()?;
        let mut head = [0; 7];
        self.input.read_exact(&mut head)?;
        let [kind, _, _, length @ ..] = head;
        self.frame.resize(u32::from_be_bytes(length) as usize + 1, 0);
        self.input.read_exact(&mut self.frame)?;
        ensure!(kind == expected && self.frame.pop() == Some(FRAME_END), "a stray frame came");
        Ok(&self.frame)
    }

    /// Gives the method's arguments.
    fn expect(&mut self, expected: Method) -> Result<&[u8]> {
        let (method, arguments) = self.read(METHOD_FRAME)?.split_at(4);
        ensure!(method == expected, "method {method:?} came: {}", arguments.escape_ascii());
        Ok(arguments)
    }
}

impl Producer for Amqp {
    fn send(&mut self, body: &[u8], count: usize) -> Result<()> {
        let route = [RESERVED, &[0], &self.queue, &[0]].concat();
        // The only property is the delivery mode.
        let properties = [0x10, 0, 1 + u8::from(self.is_durable)];
        let length = (body.len() as u64).to_be_bytes();
        for _ in 0..count {
            self.write(METHOD_FRAME, &[&PUBLISH, &route])?;
            self.write(HEADER_FRAME, &[&PUBLISH[..2], RESERVED, &length, &properties])?;
            self.write(BODY_FRAME, &[body])?;
        }
        let mut open: Vec<_> = (self.messages + 1..).take(count).collect();
        self.messages += count as u64;
        while !open.is_empty() {
            let (tag, covers_earlier) = self.expect(ACK)?.split_at(8);
            let tag = u64::from_be_bytes(tag.try_into()?);
            open.retain(|&other| other > tag || (other < tag && covers_earlier == [0]));
        }
        Ok(())
    }
}

impl Consumer for Amqp {
    fn receive(&mut self, job: Job) -> Result<()> {
        for count in batches(job.count, ACKNOWLEDGE_EVERY) {
            for _ in 0..count {
                self.expect(DELIVER)?;
                self.read(HEADER_FRAME)?;
                check_length(Some(self.read(BODY_FRAME)?.len()), job.size)?;
            }
            self.messages += count as u64;
            self.write(METHOD_FRAME, &[&ACK, &self.messages.to_be_bytes(), &[1]])?;
        }
        Ok(self.output.flush()?)
    }
}
