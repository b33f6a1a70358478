//! The live page's engine as a WebAssembly module. `worker.js` writes a request into its buffer, calls `respond`,
//! and reads the reply from there.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use craftodds::Page;

const EXAMPLES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/examples.rs"));

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static PAGE: Page = {
        let examples = EXAMPLES.iter().map(|&(path, text)| (path.to_owned(), text.to_owned()));
        Page::new(Arc::new(examples.collect::<BTreeMap<_, _>>()))
    };
}

/// Makes the buffer so many bytes long, and says where it is.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Replaces the request in the buffer with its reply, and gives that one's length.
#[unsafe(no_mangle)]
pub extern "C" fn respond() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = PAGE.with(|page| page.respond(buffer)).into_bytes();
        buffer.len()
    })
}
