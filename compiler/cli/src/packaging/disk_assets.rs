//! Assets for a program that `woc` runs itself: the files that a build would embed, read where they are.

use std::fs;

use wo_library::{Assets, Damaged};
use wo_packager::assets::{AssetFile, Collected};

/// In order of name.
pub struct DiskAssets(Vec<AssetFile>);

impl DiskAssets {
    pub fn boxed(collected: Collected) -> Box<dyn Assets> {
        Box::new(DiskAssets(collected.files))
    }

    fn find(&self, name: &[u8]) -> Option<&AssetFile> {
        self.0.binary_search_by(|file| file.name.as_bytes().cmp(name)).ok().map(|position| &self.0[position])
    }
}

impl Assets for DiskAssets {
    fn names(&self) -> Result<Vec<&str>, Damaged> {
        Ok(self.0.iter().map(|file| file.name.as_str()).collect())
    }

    fn size(&self, name: &[u8]) -> Result<Option<usize>, Damaged> {
        let Some(file) = self.find(name) else { return Ok(None) };
        Ok(Some(fs::metadata(&file.path).map_err(|error| unreadable(file, &error))?.len() as usize))
    }

    fn read(&self, name: &[u8], sink: &mut dyn FnMut(&[u8])) -> Result<(), Damaged> {
        if let Some(file) = self.find(name) {
            sink(&fs::read(&file.path).map_err(|error| unreadable(file, &error))?);
        }
        Ok(())
    }
}

fn unreadable(file: &AssetFile, error: &std::io::Error) -> Damaged {
    Damaged(format!("woc: error: cannot read the asset {}: {error}", file.name))
}
