//! Draws replies and diagnostics as text, JSON, Markdown or HTML. It knows no terminal.

pub mod diagnostic;
mod excerpt;
pub mod style;
