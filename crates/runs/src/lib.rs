//! Run bundles. A [`Happening`] comes from a terminal's hook or from a worker, is masked, and is appended to its
//! [`Bundle`]. What people read is derived from those events at a task's boundaries.
//!
//! Many processes write one bundle at once, and any may be killed, so recording takes no lock: files appear whole, and
//! numbers come from appending to a counter.

mod bundle;
mod checks;
mod events;
mod files;
mod happening;
mod hashes;
pub mod hook;
mod mask;
mod page;
mod programs;
mod recording;
mod shelf;
mod state;
mod tree;

pub use bundle::{Beginning, Bundle, Surroundings};
pub use checks::{checks_in, folder_after};
pub use happening::Happening;
pub use hashes::hashes;
pub use mask::{MASK, Mask, holds_credential};
pub use shelf::{FOLDER, Shelf};
pub use tree::Restored;
