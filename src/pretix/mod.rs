//! pretix's REST API: a reader for everyone, and a writer for the executor alone.

mod budget;
mod complaint;
mod download;
mod event;
mod http;
mod locale;
pub mod models;
mod names;
mod path;
pub mod permission;
pub mod picture;
mod reader;
mod some;
mod throttle;
mod writer;

pub use download::{Download, ExportJob, File};
pub use event::{Event, Found, parse};
pub use locale::{Locale, Translations};
pub use names::Names;
pub use path::Path;
pub use reader::{PAGE_SIZE, Reader};
pub use some::Products;
pub use writer::{Answer, Chance, Method, Record, Request, Writer};
