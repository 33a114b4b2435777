//! `assets`.

use std::io::Write;

use wo_format::trap::TrapCode;

use crate::Runtime;
use crate::app::Damaged;
use crate::objects::{List, Text, TextListBuilder};
use crate::trap::{Fallible, Trap};

const DAMAGED_STATUS: i32 = 2;

pub fn exists(runtime: &mut Runtime, name: Text) -> bool {
    size(runtime, &name).is_some()
}

fn size(runtime: &mut Runtime, name: &[u8]) -> Option<usize> {
    let size = runtime.app.assets.as_ref()?.size(name);
    size.unwrap_or_else(|damage| end(runtime, damage))
}

pub fn read(runtime: &mut Runtime, name: Text) -> Fallible<Text> {
    let (Some(size), Some(assets)) = (size(runtime, &name), &runtime.app.assets) else {
        return Err(Trap::new(TrapCode::Io as i64, b"No such asset", &name, None));
    };
    let mut read = Ok(());
    let text = Text::filled(&mut runtime.heap, size, |mut room| {
        read = assets.read(&name, &mut |piece| drop(room.write(piece)));
    });
    read.map_or_else(|damage| end(runtime, damage), |()| text)
}

pub fn list(runtime: &mut Runtime) -> Fallible<List> {
    let names = match runtime.app.assets.as_ref().map(|assets| assets.names()).transpose() {
        Ok(names) => names.unwrap_or_default(),
        Err(damage) => end(runtime, damage),
    };
    let mut list = TextListBuilder::new(&mut runtime.heap, names.len())?;
    for name in names {
        list.push(name.as_bytes())?;
    }
    Ok(list.finish())
}

fn end(runtime: &mut Runtime, Damaged(line): Damaged) -> ! {
    runtime.write_error_line("", line.as_bytes());
    runtime.exit(DAMAGED_STATUS)
}
