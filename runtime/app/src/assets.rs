//! The assets in an app's own payload. Nothing of them is touched until the program asks.

use std::cell::OnceCell;

use wo_format::payload::{AssetStore, Damage, Payload};
use wo_library::{Assets, Damaged};

/// The line that ends an app with a damaged payload.
pub fn damaged(name: &str, damage: &Damage) -> String {
    format!("{name} is damaged: {damage}")
}

pub struct Embedded {
    app_name: String,
    payload: Payload<'static>,
    store: OnceCell<Result<AssetStore<'static>, Damage>>,
}

impl Embedded {
    pub fn new(app_name: &str, payload: Payload<'static>) -> Embedded {
        Embedded { app_name: app_name.to_owned(), payload, store: OnceCell::new() }
    }

    fn store(&self) -> Result<&AssetStore<'static>, Damaged> {
        self.store.get_or_init(|| self.payload.assets()).as_ref().map_err(|damage| self.damaged(damage))
    }

    fn damaged(&self, damage: &Damage) -> Damaged {
        Damaged(damaged(&self.app_name, damage))
    }
}

impl Assets for Embedded {
    fn names(&self) -> Result<Vec<&str>, Damaged> {
        Ok(self.store()?.all().iter().map(|asset| asset.name).collect())
    }

    fn size(&self, name: &[u8]) -> Result<Option<usize>, Damaged> {
        Ok(self.store()?.find(name).map(|asset| asset.size))
    }

    fn read(&self, name: &[u8], sink: &mut dyn FnMut(&[u8])) -> Result<(), Damaged> {
        let Some(asset) = self.store()?.find(name) else { return Ok(()) };
        asset.read(sink).map_err(|damage| self.damaged(&damage))
    }
}
