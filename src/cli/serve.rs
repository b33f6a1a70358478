//! `craftodds serve`.

use std::net::{IpAddr, Ipv4Addr};
use std::path::PathBuf;

use clap::Args;

use super::{Exit, output};
use crate::problem::Result;
use crate::serve::Server;

#[derive(Args)]
pub struct Serve {
    /// The folder whose scenarios and characters the page offers; nothing outside it is read
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// The port to listen on; 0 takes a free one [default: 7420, or a free one if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Listen on this address, and so let other machines read the folder's scenarios
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1", value_parser = address)]
    host: IpAddr,
    /// Don't open the browser
    #[arg(long)]
    no_open: bool,
}

fn address(typed: &str) -> Result<IpAddr, std::net::AddrParseError> {
    if typed.eq_ignore_ascii_case("localhost") { Ok(Ipv4Addr::LOCALHOST.into()) } else { typed.parse() }
}

impl Serve {
    pub fn run(self) -> Result<Exit> {
        const USUAL_PORT: u16 = 7420;
        let server = match self.port {
            Some(port) => Server::bind(&self.folder, self.host, port)?,
            None => Server::bind(&self.folder, self.host, USUAL_PORT)
                .or_else(|_| Server::bind(&self.folder, self.host, 0))?,
        };
        output::print(&format!("{}\n", server.url()))?;
        output::tell("Open that address in a browser. Ctrl-C stops the page.");
        for url in server.network_urls() {
            output::tell(&format!("On a phone on the same network, open {url}"));
        }
        if !self.no_open {
            // Without a browser to open, the address above is enough.
            open::that_detached(server.url()).ok();
        }
        server.run().map(|()| Exit::Fine)
    }
}
