//! Stands in for `tls` in a build without it.

use std::io::{self, IoSlice};

use mio::net::TcpStream;

#[derive(Default)]
pub(super) struct Layer(());

impl Layer {
    pub fn open<'a>(
        &mut self,
        _: &TcpStream,
        received: &'a [u8],
        _: &'a mut Vec<u8>,
    ) -> io::Result<(&'a [u8], bool)> {
        Ok((received, false))
    }

    pub fn write(&mut self, stream: &mut TcpStream, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        super::connection::send(stream, slices)
    }

    pub fn flush(&mut self, _: &mut TcpStream) -> io::Result<()> {
        Ok(())
    }

    pub fn close(&mut self, _: &mut TcpStream) {}
}
