//! The forms of a command line that clap cannot parse, rewritten as ones that it can.

use std::cell::LazyCell;
use std::ffi::OsString;

use clap::{Arg, Command};

/// `describe` is called only if it is needed, which it is not for most command lines.
pub fn prepare(mut args: Vec<OsString>, describe: fn() -> Command) -> Vec<OsString> {
    let woc = LazyCell::new(describe);
    // Options may come before the command they belong to, as in `woc -D DEBUG build`.
    if args.get(1).is_some_and(|first| first.as_encoded_bytes().starts_with(b"-"))
        && let Some(position) = late_command(&args, &woc)
    {
        args[1..=position].rotate_right(1);
    }
    if args.get(1).is_some_and(|command| command == "dist")
        && let Some(position) = bare_smoke(&args, &woc)
    {
        args[position] = "--smoke=".into();
    }
    args
}

/// The position of a command that has only options before it.
fn late_command(args: &[OsString], woc: &Command) -> Option<usize> {
    let mut words = args.iter().map(|arg| arg.to_string_lossy()).enumerate().skip(1);
    while let Some((position, word)) = words.next().filter(|(_, word)| word != "--") {
        let is_named =
            |command: &Command| command.get_name() == word || is_spelt(&word, None, command.get_long_flag());
        if woc.get_subcommands().any(is_named) {
            return Some(position);
        }
        let option = find_option(&word, woc.get_subcommands().chain([woc]));
        if option.is_some_and(|option| option.get_action().takes_values()) {
            words.next();
        }
    }
    None
}

/// The position of a `--smoke` with no value. A value may start with `-`, but is never an option of `dist`.
fn bare_smoke(args: &[OsString], woc: &Command) -> Option<usize> {
    let position = args.iter().position(|arg| arg == "--smoke")?;
    let next = args.get(position + 1)?.to_string_lossy();
    let name = next.split('=').next()?;
    find_option(name, [woc, woc.find_subcommand("dist")?]).map(|_| position)
}

fn find_option<'c>(word: &str, commands: impl IntoIterator<Item = &'c Command>) -> Option<&'c Arg> {
    let mut options = commands.into_iter().flat_map(Command::get_arguments);
    options.find(|option| is_spelt(word, option.get_short(), option.get_long()))
}

fn is_spelt(word: &str, short: Option<char>, long: Option<&str>) -> bool {
    short.is_some_and(|short| word == format!("-{short}"))
        || long.is_some_and(|long| word == format!("--{long}"))
}
