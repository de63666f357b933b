//! A socket of tokio's, with deadlines.

use std::io::{self, IoSlice, IoSliceMut};
use std::net::SocketAddr;
use std::thread;
use std::time::{Duration, Instant};

use tokio::io::Interest;
use tokio::net::{TcpSocket, TcpStream};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout, timeout_at};

use crate::driver::{Pace, Socket, new_socket, receive, send, transferred};

pub(crate) struct TokioSocket(TcpStream);

impl TokioSocket {
    fn read_ready(&self, to: &mut [IoSliceMut<'_>]) -> io::Result<Option<usize>> {
        let (room, mut short) = (to.iter().map(|part| part.len()).sum(), None);
        let result = self.0.try_io(Interest::READABLE, || {
            let count = receive((&self.0).into(), to)?;
            // With epoll a short read has emptied the socket. Saying so saves the next call a read.
            if cfg!(target_os = "linux") && count < room {
                short = Some(count);
                return Err(io::ErrorKind::WouldBlock.into());
            }
            Ok(count)
        });
        transferred(short.map_or(result, Ok))
    }
}

impl Socket for TokioSocket {
    const YIELDS: bool = true;

    async fn outwait<T: Send + 'static>(
        job: impl FnOnce() -> T + Send + 'static,
        until: Instant,
    ) -> io::Result<Option<T>> {
        // Not `spawn_blocking`: the runtime would wait for the job before the program could end.
        let (answer, answered) = oneshot::channel();
        thread::Builder::new().spawn(move || _ = answer.send(job()))?;
        Ok(timeout_at(until.into(), answered).await.ok().and_then(Result::ok))
    }

    async fn connect(to: SocketAddr, from: Option<SocketAddr>, until: Instant) -> io::Result<Self> {
        let socket = new_socket(to, from)?;
        socket.set_nonblocking(true)?;
        let socket = TcpSocket::from_std_stream(socket.into());
        timeout_at(until.into(), socket.connect(to)).await?.map(Self)
    }

    async fn read(
        &mut self,
        to: &mut [IoSliceMut<'_>],
        wait: Duration,
    ) -> io::Result<Option<usize>> {
        match timeout(wait, self.0.readable()).await {
            Ok(ready) => ready.and_then(|()| self.read_ready(to)),
            Err(_) => self.read_now(to),
        }
    }

    fn read_now(&mut self, to: &mut [IoSliceMut<'_>]) -> io::Result<Option<usize>> {
        // A runtime that was kept busy has not heard of the bytes yet, so ask the system itself.
        transferred(receive((&self.0).into(), to))
    }

    async fn write(
        &mut self,
        from: &[IoSlice<'_>],
        pace: Pace,
        wait: Duration,
    ) -> io::Result<usize> {
        let Ok(ready) = timeout(wait, self.0.writable()).await else { return Ok(0) };
        let send = || send((&self.0).into(), from, pace);
        Ok(transferred(ready.and_then(|()| self.0.try_io(Interest::WRITABLE, send)))?.unwrap_or(0))
    }

    async fn sleep(wait: Duration) {
        sleep(wait).await;
    }
}

#[test]
fn a_resolver_that_hangs_holds_up_neither_the_call_nor_the_runtimes_end() {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    runtime.block_on(crate::driver::testing::dial_past_a_hung_resolver::<TokioSocket>());
    drop(runtime);
}
