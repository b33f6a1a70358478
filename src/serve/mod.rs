pub struct Server;
impl Server {
    pub fn bind(_: &std::path::Path, _: std::net::IpAddr, _: u16) -> crate::problem::Result<Self> {
        todo!()
    }
    pub fn url(&self) -> String {
        todo!()
    }
    pub fn run(self) -> crate::problem::Result<()> {
        todo!()
    }
}
