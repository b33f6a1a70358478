//! The live page: a small server with no state of its own.
//!
//! The browser holds the scenario as TOML text and sends it with each request. The form, the odds and the charts are
//! all rendered here, by the same code as the report's. Nothing is written, and nothing outside the folder is read.

mod answers;
mod draft;
mod edit;
mod form;
mod guard;
mod library;
mod routes;
mod work;

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use crate::problem::{Problem, Result};
use library::Library;

pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    library: Library,
}

impl Server {
    pub fn bind(folder: &Path, host: IpAddr, port: u16) -> Result<Self> {
        let library = Library::new(folder)?;
        let bound = TcpListener::bind((host, port)).and_then(|listener| Ok((listener.local_addr()?, listener)));
        let (address, listener) = bound.map_err(|error| {
            Problem::new(format!("port {port} of {host} can't be opened: {error}"))
                .remedy("`--port 0` takes a free one")
        })?;
        Ok(Self { listener, address, library })
    }

    pub fn url(&self) -> String {
        let host = if self.address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.address.ip() };
        format!("http://{}/", SocketAddr::new(host, self.address.port()))
    }

    /// Serves until the process is stopped.
    pub fn run(self) -> Result<()> {
        let routes = routes::routes(Arc::new(self.library), self.address.ip());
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
