//! What the manual's examples start from.

use std::error::Error;

use mqlet::{Access, Client, Queue, Settings};
use mqlet_qmgr::Server;

/// A queue manager, a client of it, and `DEV.QUEUE.1`.
pub fn example() -> Result<(Server, Client, Queue), Box<dyn Error>> {
    let server = Server::in_memory()?;
    let mut client = Client::connect(&Settings::builder().server(server.address()).build()?)?;
    let access = Access::PUT | Access::GET | Access::BROWSE | Access::INQUIRE;
    let queue = client.open("DEV.QUEUE.1", access)?;
    Ok((server, client, queue))
}
