//! Draws a page in each form that people read.

pub mod html;
pub mod markdown;
pub mod text;

#[cfg(test)]
mod tests;
