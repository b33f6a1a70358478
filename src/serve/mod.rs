//! Serves the live page over HTTP. Nothing is written, and nothing outside the folder is read.

mod guard;
mod routes;
mod work;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use crate::page::Page;
use crate::problem::{Problem, Result};
use crate::scenario::Folder;

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    page: Page,
}

impl Server {
    pub fn bind(folder: &Path, host: IpAddr, port: u16) -> Result<Self> {
        let page = Page::new(Arc::new(Folder::new(folder)?));
        let bound = TcpListener::bind((host, port)).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) = bound.map_err(|error| {
            Problem::new(format!("port {port} of {host} can't be opened: {error}"))
                .remedy("`--port 0` takes a free one")
        })?;
        Ok(Self { listener, address, page })
    }

    pub fn url(&self) -> String {
        let host = if self.address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.address.ip() };
        format!("http://{}/", SocketAddr::new(host, self.address.port()))
    }

    /// Where other machines on the network can reach it, if it listens on every address.
    pub fn network_urls(&self) -> Vec<String> {
        let listening = self.address.ip();
        let interfaces = if_addrs::get_if_addrs().into_iter().flatten().filter(|_| listening.is_unspecified());
        let outward = interfaces.filter(|each| each.is_oper_up() && !each.is_loopback() && !each.is_link_local());
        let addresses = outward.map(|each| each.ip()).filter(|address| address.is_ipv4() || listening.is_ipv6());
        addresses.map(|address| format!("http://{}/", SocketAddr::new(address, self.address.port()))).collect()
    }

    /// Serves until the process is stopped.
    pub fn run(self) -> Result<()> {
        let routes = routes::routes(Arc::new(self.page), self.address.ip());
        let serve = async {
            self.listener.set_nonblocking(true)?;
            let listener =
                axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(self.listener)?, |stream| {
                    stream.set_nodelay(true).ok();
                });
            axum::serve(listener, routes).await
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let served = runtime.and_then(|runtime| runtime.block_on(serve));
        Ok(served.map_err(|error| Problem::new(format!("the page can't be served: {error}")))?)
    }
}
