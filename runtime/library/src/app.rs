//! What the executable hands the library about itself.

/// What was built into the executable.
#[derive(Default)]
pub struct App {
    pub name: String,
    pub version: String,
    pub assets: Option<Box<dyn Assets>>,
}

/// The files that are embedded in the app.
pub trait Assets {
    /// In order.
    fn names(&self) -> Result<Vec<&str>, Damaged>;

    /// `None` if there is no such asset.
    fn size(&self, name: &[u8]) -> Result<Option<usize>, Damaged>;

    /// Hands `sink` the contents of an asset that exists, in pieces.
    fn read(&self, name: &[u8], sink: &mut dyn FnMut(&[u8])) -> Result<(), Damaged>;
}

/// The line to end the app with. No `try` catches it.
#[derive(Debug)]
pub struct Damaged(pub String);
