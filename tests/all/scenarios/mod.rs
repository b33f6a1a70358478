//! Reading scenario files, as people save and type them.

mod files;
mod limits;
mod released;
mod reuse;
mod typing;
