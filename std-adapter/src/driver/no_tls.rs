//! Stands in for `tls` in a build without it, whose settings never ask for TLS.

use std::io::{self, IoSlice};
use std::time::{Duration, Instant};

use super::Pace;
use super::stream::Plain;
use crate::settings::{Endpoint, TlsSettings};
use crate::{Error, Result};

pub(super) enum Tls {}

impl Tls {
    pub fn new(terms: &TlsSettings, _: &Endpoint) -> Result<Self> {
        match *terms {}
    }

    pub fn in_handshake(error: &io::Error) -> Error {
        super::dial::unreachable(error)
    }

    pub fn in_stream(_: &io::Error) -> Option<Error> {
        None
    }

    pub async fn handshake<S>(&mut self, _: &mut Plain<S>, _: Instant) -> io::Result<()> {
        match *self {}
    }

    pub async fn read<S>(
        &mut self,
        _: &mut Plain<S>,
        _: &mut [u8],
        _: Option<Duration>,
    ) -> io::Result<usize> {
        match *self {}
    }

    pub async fn write<S>(
        &mut self,
        _: &mut S,
        _: &[IoSlice<'_>],
        _: Pace,
        _: Duration,
    ) -> io::Result<usize> {
        match *self {}
    }

    pub fn is_torn(&self) -> bool {
        match *self {}
    }
}
