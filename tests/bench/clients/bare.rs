//! The two yardsticks: TCP with no protocol, and the codec with no socket.

use std::hint::black_box;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};

use anyhow::{Result, anyhow, bail};
use mqlet_core::layout::Dialect;
use mqlet_core::mqi::{Md, Pmo};
use mqlet_core::wire::{ApiHeader, Body, Form, Frame, Header, SegmentType, Verb};

use super::{check_length, payload};
use crate::job::{Job, Workload};
use crate::network;

/// The near end of [`network::start_answerer`].
pub fn tcp(answerer: SocketAddr) -> impl FnMut(Job) -> Result<()> {
    let mut last: Option<(TcpStream, Vec<u8>, Vec<u8>)> = None;
    move |Job { workload, size, count }| {
        let Workload::Exchange { reply } = workload else { bail!("TCP only exchanges") };
        let (stream, request, answer) = match &mut last {
            Some(last) if (last.1.len(), last.2.len()) == (size, reply) => last,
            last => {
                let mut stream = network::connect(answerer)?;
                stream.write_all(&[size.to_le_bytes(), reply.to_le_bytes()].concat())?;
                last.insert((stream, vec![1; size], vec![1; reply]))
            }
        };
        for _ in 0..count {
            stream.write_all(request)?;
            stream.read_exact(answer)?;
        }
        Ok(())
    }
}

/// Builds a put, encodes it with its data into one buffer, and decodes that.
pub fn codec() -> impl FnMut(Job) -> Result<()> {
    let (data, mut wire) = (payload(), payload().repeat(2));
    move |Job { size, count, .. }| {
        for _ in 0..count {
            let (md, pmo, length) = (Md::new(), Pmo::new(), size as i32);
            let verb = Verb::Put { object: None, md, pmo, records: &[], length };
            let header = Header::new(Form::Conversation, Dialect::CANONICAL, SegmentType::MQPUT);
            let body = Body::Call { api: ApiHeader::new(), verb };
            let mut frame = Frame { header, body, data: &data[..size] };
            let length =
                black_box(&mut frame).encode(&mut wire).map_err(|why| anyhow!("{why:?}"))?;
            match black_box(&Frame::decode(black_box(&wire[..length]))) {
                Ok(decoded) => check_length(Some(decoded.data.len()), size)?,
                Err(why) => bail!("{why:?}"),
            }
        }
        Ok(())
    }
}
