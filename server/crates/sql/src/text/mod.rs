//! A script as text: where its statements end, and what each says once its variables are put in.

mod prepare;
mod scan;
mod split;
mod variables;

pub use prepare::Prepared;
pub use scan::{Piece, Scanner, is_word_byte};
pub use split::{RawStatement, statements};
pub use variables::{Variables, next_variable};
