//! Takes paths apart by their spelling alone.

fn is_separator(byte: &u8) -> bool {
    *byte == b'/' || (cfg!(windows) && *byte == b'\\')
}

/// The length of what makes a path absolute: `/`, or on Windows also `C:` or `C:\`.
fn root_length(path: &[u8]) -> usize {
    let has_drive = cfg!(windows) && matches!(path, [letter, b':', ..] if letter.is_ascii_alphabetic());
    let drive = if has_drive { 2 } else { 0 };
    drive + usize::from(path.get(drive).is_some_and(is_separator))
}

/// The pieces of `inner` inside `outer`. An absolute `inner` stands alone.
pub fn join<'a>(outer: &'a [u8], inner: &'a [u8]) -> [&'a [u8]; 3] {
    if root_length(inner) > 0 {
        return [b"", b"", inner];
    }
    let needs_separator = outer.last().is_some_and(|last| !is_separator(last)) && !inner.is_empty();
    [outer, if needs_separator { b"/" } else { b"" }, inner]
}

/// The parent and the last part. A root is its own parent, and a bare name's is empty.
pub fn split(path: &[u8]) -> (&[u8], &[u8]) {
    let root = root_length(path);
    let after_last = |end: usize, wanted: fn(&u8) -> bool| {
        path[root..end].iter().rposition(wanted).map_or(root, |at| root + at + 1)
    };
    let name_end = after_last(path.len(), |byte| !is_separator(byte));
    let name_start = after_last(name_end, is_separator);
    let parent_end = after_last(name_start, |byte| !is_separator(byte));
    (&path[..parent_end], &path[name_start..name_end])
}

/// Whether Windows would hand the program to its shell. It ignores dots and spaces at the end of a name.
#[cfg(any(windows, test))]
pub fn is_batch_file(program: &[u8]) -> bool {
    let end = program.iter().rposition(|byte| !b". ".contains(byte)).map_or(0, |last| last + 1);
    let extension = &program[end.saturating_sub(4)..end];
    extension.eq_ignore_ascii_case(b".bat") || extension.eq_ignore_ascii_case(b".cmd")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splitting_ignores_spare_separators() {
        let cases = [
            ("a/b/c.txt", "a/b", "c.txt"),
            ("a//b/", "a", "b"),
            ("a", "", "a"),
            ("/a", "/", "a"),
            ("/", "/", ""),
            ("", "", ""),
        ];
        for (path, parent, name) in cases {
            assert_eq!(split(path.as_bytes()), (parent.as_bytes(), name.as_bytes()), "{path}");
        }
    }

    #[test]
    fn batch_files_are_known_however_they_are_spelt() {
        assert!(["a.bat", "A.CMD", "a.Bat. ."].iter().all(|name| is_batch_file(name.as_bytes())));
        assert!(!["", "bat", "a.bat.exe"].iter().any(|name| is_batch_file(name.as_bytes())));
    }

    #[test]
    fn joining_puts_one_separator_between() {
        for (outer, inner, joined) in
            [("a", "b", "a/b"), ("a/", "b", "a/b"), ("", "b", "b"), ("a", "/b", "/b")]
        {
            assert_eq!(join(outer.as_bytes(), inner.as_bytes()).concat(), joined.as_bytes());
        }
    }
}
