//! Stands in for `tls` in a build without it.

use std::io::{self, IoSlice, Read, Write};

use mio::net::TcpStream;

#[derive(Default)]
pub(super) struct Layer(());

impl Layer {
    pub fn is_plain(&self) -> bool {
        true
    }

    pub fn read(&mut self, stream: &mut TcpStream, buffer: &mut [u8]) -> io::Result<usize> {
        stream.read(buffer)
    }

    pub fn write(&mut self, stream: &mut TcpStream, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        stream.write_vectored(slices)
    }

    pub fn flush(&mut self, _: &mut TcpStream) -> io::Result<()> {
        Ok(())
    }

    pub fn close(&mut self, _: &mut TcpStream) {}
}
