//! `fs`. Any file may be a pipe, or standard output by another name, so what was printed is written out first.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use wo_format::types::TypeId;

use super::io::{Source, read_to_end};
use super::time::milliseconds_since_1970;
use crate::Runtime;
use crate::builtins::sort::sort_values;
use crate::notation::path;
use crate::objects::{Field, Handle, List, Object, Text, TextBuilder, TextListBuilder, clamp, record};
use crate::system::lines::LineBuffer;
use crate::system::{self, retrying};
use crate::trap::{About, Fallible, Trap, copied, trap};

/// Makes a system call on a path, and names the path if it fails.
fn on_path<T>(path: &[u8], call: impl FnOnce(&Path) -> io::Result<T>) -> Fallible<T> {
    system::os_text(path).and_then(|path| call(Path::new(path))).about(path)
}

pub fn exists(_: &mut Runtime, path: Text) -> bool {
    system::os_text(&path).is_ok_and(|path| Path::new(path).exists())
}

pub fn stat(runtime: &mut Runtime, path: Text) -> Fallible<Option<Object>> {
    let fields = on_path(&path, |path| match describe(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Ok(None),
        described => described.map(Some),
    })?;
    fields.map(|fields| record(&mut runtime.heap, TypeId::STAT, &fields)).transpose()
}

fn describe(path: &Path) -> io::Result<[Field<'static>; 6]> {
    let own = fs::symlink_metadata(path)?;
    let is_link = own.is_symlink();
    let target: Metadata = if is_link { fs::metadata(path)? } else { own };
    Ok([
        target.len() as i64,
        target.modified().map_or(0, milliseconds_since_1970),
        system::inode(path, &target) as i64,
        target.is_dir().into(),
        target.is_file().into(),
        is_link.into(),
    ]
    .map(Field::Int))
}

pub fn list(runtime: &mut Runtime, directory: Text) -> Fallible<List> {
    let mut names = TextListBuilder::new(&mut runtime.heap, 0)?;
    for entry in on_path(&directory, |path| fs::read_dir(path))? {
        names.push(entry.about(&directory)?.file_name().as_encoded_bytes())?;
    }
    let names = names.finish();
    sort_values(runtime, names).inspect_err(|_| runtime.heap.release(names.0))?;
    Ok(names)
}

pub fn read_all(runtime: &mut Runtime, path: Text) -> Fallible<Text> {
    read_at(runtime, path, 0, i64::MAX)
}

pub fn read_capped(runtime: &mut Runtime, path: Text, cap: i64) -> Fallible<Text> {
    read_at(runtime, path, 0, cap)
}

pub fn read_at(runtime: &mut Runtime, path: Text, offset: i64, length: i64) -> Fallible<Text> {
    let offset = u64::try_from(offset).map_err(|_| trap!(Bounds, "a file has no offset {offset}"))?;
    let mut file = open(runtime, &path)?;
    if offset > 0 {
        file.seek(SeekFrom::Start(offset)).about(&path)?;
    }
    // The size is only a guess: a pipe has none, and a file may grow.
    let size = file.metadata().ok().filter(Metadata::is_file).map_or(0, |metadata| metadata.len());
    let limit = clamp(length, usize::MAX);
    let source = &mut |buffer: &mut [u8]| retrying(|| file.read(buffer));
    let expected = clamp(size.saturating_sub(offset) as i64, limit);
    let start =
        Text::filled_up_to(&mut runtime.heap, expected, &mut |room| read_fully(source, room).about(&path))?;
    read_to_end(TextBuilder::new(&mut runtime.heap, start), source, limit, &path)
}

fn read_fully(source: Source, room: &mut [u8]) -> io::Result<usize> {
    let mut length = 0;
    while length < room.len() {
        match source(&mut room[length..])? {
            0 => break,
            count => length += count,
        }
    }
    Ok(length)
}

fn open(runtime: &mut Runtime, path: &[u8]) -> Fallible<File> {
    runtime.flush()?;
    on_path(path, |path| File::open(path))
}

pub fn write(runtime: &mut Runtime, path: Text, contents: Text) -> Fallible<()> {
    runtime.flush()?;
    on_path(&path, |path| File::create(path)?.write_all(&contents))
}

pub fn save(runtime: &mut Runtime, path: Text, contents: Text) -> Fallible<()> {
    runtime.flush()?;
    on_path(&path, |path| system::save::save(path, &contents))
}

pub fn append(runtime: &mut Runtime, path: Text, contents: Text) -> Fallible<()> {
    runtime.flush()?;
    on_path(&path, |path| File::options().append(true).create(true).open(path)?.write_all(&contents))
}

pub fn remove(_: &mut Runtime, path: Text) -> Fallible<()> {
    on_path(&path, |path| match fs::symlink_metadata(path)? {
        // On Windows a link to a directory is removed as one.
        own if own.is_dir() || (cfg!(windows) && path.is_dir()) => fs::remove_dir(path),
        _ => fs::remove_file(path),
    })
}

pub fn rename(_: &mut Runtime, from: Text, to: Text) -> Fallible<()> {
    let (old, new) = (system::os_text(&from).about(&from)?, system::os_text(&to).about(&to)?);
    fs::rename(old, new).map_err(|error| Trap::io(error, &[&*from, b" to ", &*to].concat()))
}

pub fn mkdir(_: &mut Runtime, path: Text) -> Fallible<()> {
    on_path(&path, |path| fs::create_dir_all(path))
}

pub fn join(runtime: &mut Runtime, outer: Text, inner: Text) -> Fallible<Text> {
    path::join(&outer, &inner)
        .into_iter()
        .try_fold(Text::EMPTY, |path, piece| path.append(&mut runtime.heap, piece))
}

pub fn name(runtime: &mut Runtime, path: Text) -> Fallible<Text> {
    Text::new(&mut runtime.heap, path::split(&path).1)
}

pub fn parent(runtime: &mut Runtime, path: Text) -> Fallible<Text> {
    let (parent, _) = path::split(&path);
    Text::new(&mut runtime.heap, if parent.is_empty() { b"." } else { parent })
}

struct LineReader {
    file: File,
    path: Vec<u8>,
    buffer: LineBuffer,
}

pub fn open_lines(runtime: &mut Runtime, path: Text) -> Fallible<Handle> {
    let reader =
        LineReader { file: open(runtime, &path)?, path: copied(&path)?, buffer: LineBuffer::default() };
    Ok(Handle(runtime.heap.new_handle(Box::new(reader))?))
}

pub fn next_line(runtime: &mut Runtime, reader: Handle) -> Fallible<Option<Text>> {
    let LineReader { file, path, buffer } = reader.get();
    let source = &mut |buffer: &mut [u8]| retrying(|| file.read(buffer));
    super::io::next_line(&mut runtime.heap, &mut runtime.output, buffer, source, path)
}
