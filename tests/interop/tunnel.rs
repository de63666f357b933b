//! Takes TLS off a connection, or puts it on, so that the proxy between can record plain segments.

use std::net::SocketAddr;
use std::sync::Arc;
use std::{io, thread};

use anyhow::Result;
use mqlet_tls::{Acceptor, ClientTerms, KeyFiles, channel_sni};
use tokio::io::copy_bidirectional;
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::{TlsAcceptor, TlsConnector};

/// Accepts TLS from clients that name `channel` in SNI just as we would, and passes on plain TCP.
pub fn decrypting(keys: &KeyFiles, channel: &str, to: SocketAddr) -> Result<SocketAddr> {
    let (acceptor, sni) = (TlsAcceptor::from(Acceptor::new(keys)?.config()), channel_sni(channel));
    start(to, async move |client, mut server| {
        let mut client = acceptor.accept(client).await?;
        let theirs = client.get_ref().1.server_name();
        if theirs != Some(&sni) {
            eprintln!("the client's SNI is {theirs:?}, and ours is {sni}");
            return Ok(());
        }
        copy_bidirectional(&mut client, &mut server).await.map(drop)
    })
}

/// Accepts plain TCP, and passes on TLS.
pub fn encrypting(keys: &KeyFiles, channel: &str, to: SocketAddr) -> Result<SocketAddr> {
    let mut terms = ClientTerms::default();
    terms.keys = keys.clone();
    let (config, name) = terms.prepare(&to.ip().to_string(), channel)?;
    start(to, async move |mut client, server| {
        let mut server = TlsConnector::from(config.clone()).connect(name.clone(), server).await?;
        copy_bidirectional(&mut client, &mut server).await.map(drop)
    })
}

fn start(
    to: SocketAddr,
    join: impl AsyncFn(TcpStream, TcpStream) -> io::Result<()> + Send + Sync + 'static,
) -> Result<SocketAddr> {
    let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
    listener.set_nonblocking(true)?;
    let (address, join) = (listener.local_addr()?, Arc::new(join));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let serve = async move {
        let listener = TcpListener::from_std(listener)?;
        loop {
            let (client, server) = (listener.accept().await?.0, TcpStream::connect(to).await?);
            client.set_nodelay(true).and(server.set_nodelay(true))?;
            let join = join.clone();
            // It ends when either socket does, which the peers report better than we could.
            tokio::task::spawn_local(async move { join(client, server).await });
        }
    };
    thread::spawn(move || -> io::Result<()> {
        tokio::task::LocalSet::new().block_on(&runtime, serve)
    });
    Ok(address)
}
