//! Bits of English that many messages share.

/// `1 argument`, `2 arguments`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `` `a`, `b` and `c` ``. A long list is cut short.
pub fn listed<T: AsRef<str>>(names: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const MOST: usize = 8;
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > MOST {
        let rest = names.len() - (MOST - 1);
        names.splice(MOST - 1.., [format!("{rest} more")]);
    }
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} {conjunction} {last}", others.join(", ")),
        _ => names.concat(),
    }
}
