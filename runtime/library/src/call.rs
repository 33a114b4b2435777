//! Every `called` row of the builtin table, as a [`Function`] that has the row's name.

#![allow(non_snake_case, reason = "the functions are named as the rows are")]

use wo_format::builtins::Builtin;
use wo_format::layout::Word;

use crate::abi::{Callable, Function, Outcome};
use crate::builtins::{bytes, errors, lists, maps, numbers, pieces, sort, text, values};
use crate::modules::{assets, env, fs, io, math, net, proc, time};
use crate::{Runtime, engine_abi, json};

macro_rules! implementations {
    ($($row:ident => $function:path,)*) => {$(
        engine_abi! {
            /// # Safety
            ///
            /// As for [`Function`].
            #[inline(never)] // An interpreter's handler that took one of these in might no longer end in a jump.
            pub fn $row(runtime: &mut Runtime, a: Word, b: Word, c: Word, d: Word) -> Outcome {
                $function.call_with(runtime, [a, b, c, d])
            }
        }
    )*};
}

implementations! {
    Abort => errors::abort,
    Raise => errors::raise,
    Caught => errors::caught,
    DbStub => errors::db_stub,
    MissingKey => errors::missing_key,
    Fail => errors::fail,
    Equal => values::equal,
    DeepCopy => values::deep_copy,
    Describe => values::describe,

    Print => io::print,
    PrintErr => io::print_err,
    PrintInt => io::print_int,
    Now => time::now,

    ListNew => lists::new,
    ListFilled => lists::filled,
    Push => lists::push,
    Pop => lists::pop,
    Shift => lists::shift,
    InsertAt => lists::insert_at,
    RemoveAt => lists::remove_at,
    ListClear => lists::clear,
    Slice => lists::slice,
    Reverse => lists::reverse,
    ListContains => lists::contains,
    SortValues => sort::sort_values,
    ListWords => lists::words,
    ListReorder => lists::reorder,

    MapNew => maps::new,
    MapFind => maps::find,
    MapEntry => maps::entry,
    Remove => maps::remove,
    MapClear => maps::clear,
    MapNext => maps::next,
    MapCursor => maps::cursor,
    MapKey => maps::key,
    MapValue => maps::value,
    MapKeys => maps::keys,

    Append => text::append,
    AppendInt => numbers::append_int,
    AppendFloat => numbers::append_float,
    AppendAt => text::append_at,
    TextEqual => text::equal,
    TextCompare => text::compare,
    Words => pieces::words,
    IntToText => numbers::int_to_text,
    Substr => text::substr,
    CharOf => text::char_of,
    Chars => pieces::chars,
    Lines => pieces::lines,
    IndexOf => text::index_of,
    LastIndexOf => text::last_index_of,
    TextContains => text::contains,
    StartsWith => text::starts_with,
    EndsWith => text::ends_with,
    Trim => text::trim,
    ToLower => text::to_lower,
    ToUpper => text::to_upper,
    ReplaceAll => text::replace_all,
    Repeat => text::repeat,
    PadLeft => text::pad_left,
    PadRight => text::pad_right,
    Split => pieces::split,
    SplitWs => pieces::split_ws,
    Join => pieces::join,

    Fixed => numbers::fixed,
    FloatToText => numbers::float_to_text,
    FloatCmp => numbers::float_cmp,
    ParseInt => numbers::parse_int,
    ParseFloat => numbers::parse_float,

    BytesSlice => text::substr,
    BytesEq => text::equal,
    BytesConcat => text::append,
    Base64Encode => bytes::base64_encode,
    Base64Decode => bytes::base64_decode,
    Hex => bytes::hex,
    Sha1 => bytes::sha1,
    Sha256 => bytes::sha256,
    HmacSha256 => bytes::hmac_sha256,

    FsExists => fs::exists,
    FsStat => fs::stat,
    FsList => fs::list,
    FsReadAll => fs::read_all,
    FsReadCapped => fs::read_capped,
    FsReadAt => fs::read_at,
    FsWrite => fs::write,
    FsSave => fs::save,
    FsAppend => fs::append,
    FsRemove => fs::remove,
    FsRename => fs::rename,
    FsMkdir => fs::mkdir,
    FsJoin => fs::join,
    FsName => fs::name,
    FsParent => fs::parent,
    OpenLines => fs::open_lines,
    NextLine => fs::next_line,

    IoReadLine => io::read_line,
    IoReadAll => io::read_all,
    IoWrite => io::write,
    IoFlush => io::flush,
    IoIsTerminal => io::is_terminal,

    EnvGet => env::get,
    EnvCwd => env::cwd,
    EnvOs => env::os,
    EnvExit => env::exit,
    EnvStopping => env::stopping,
    EnvName => env::name,
    EnvVersion => env::version,

    TimeNow => time::now,
    TimeTicks => time::ticks,
    TimeSleep => time::sleep,
    TimeIso => time::iso,
    TimeLocal => time::local,

    ProcRun => proc::run,
    ProcRunWithInput => proc::run_with_input,

    NetListen => net::listen,
    NetAccept => net::accept,
    NetConnect => net::connect,
    NetRead => net::read,
    NetWrite => net::write,
    NetPeer => net::peer,
    NetClose => net::close,
    NetAcceptDl => net::accept_dl,
    NetReadDl => net::read_dl,
    NetWriteDl => net::write_dl,

    JsonWrite => json::write,
    JsonRead => json::read,
    JsonDefaults => json::defaults,
    JsonError => json::error,

    MathFloor => math::floor,
    MathCeil => math::ceil,
    MathRound => math::round,
    MathPow => math::pow,
    MathExp => math::exp,
    MathLog => math::log,
    MathSin => math::sin,
    MathCos => math::cos,
    MathTan => math::tan,
    MathAtan2 => math::atan2,
    MathRandom => math::random,

    AssetsRead => assets::read,
    AssetsExists => assets::exists,
    AssetsList => assets::list,
}

macro_rules! dispatch {
    (expanded $expanded:tt called {
        $($(#[$doc:meta])* $number:literal $row:ident $effect:ident $needs:ident $signature:literal)*
    }) => {
        /// `None` for a row that lowering expands.
        pub fn function(builtin: Builtin) -> Option<Function> {
            Some(match builtin {
                $(Builtin::$row => $row,)*
                _ => return None,
            })
        }
    };
}

wo_format::builtin_table!(dispatch);
