//! Turns a line into a reply, as data. It knows no terminal.

mod odds;
mod page;
mod reply;
mod session;

pub use page::{Block, Line, Node, Page, Tone};
pub use reply::*;
pub use session::{Completions, Session};
