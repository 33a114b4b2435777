//! The one table of builtins and library members.

/// Hands the table to another macro.
///
/// A row is its documentation, number, name in Rust, [`Effect`](super::Effect), [`Needs`](super::Needs) and signature.
/// Rows with the same name are overloads. A name that starts with `$` is for the compiler's own use.
///
/// - `expanded` rows become other Core IR when they are lowered, and never reach an image.
/// - `called` rows are functions of the runtime. They take at most four words and give one. A result is owned. A `take`
///   argument is consumed even if the call traps, and the others are borrowed. A `mut` container is passed as itself.
#[macro_export]
macro_rules! builtin_table {
    ($consumer:ident) => { $consumer! {
        expanded {
            /// Prints a Bool as 1 or 0, and a newline.
            1 PrintBool World Nothing "print_int(n: Bool)"
            /// A deep copy. `@gc` parts stay shared.
            2 Clone Pure Nothing "clone(x: T) -> T"
            /// Stores `new` and returns what was there.
            3 Replace Pure Nothing "replace(mut place: T, take new: T) -> T"
            /// Exchanges two places. The same place twice does nothing.
            4 Swap Pure Nothing "swap(mut a: T, mut b: T)"
            /// The number of elements.
            5 ListLen Pure Nothing "len(xs: multi T) -> Int"
            /// The number of entries.
            6 MapLen Pure Nothing "len(m: map<K, V>) -> Int"
            /// The number of bytes.
            7 TextLen Pure Nothing "len(t: Text) -> Int"
            /// The same as `len`.
            8 ListCount Pure Nothing "count(xs: multi T) -> Int"
            /// The same as `len`.
            9 MapCount Pure Nothing "count(m: map<K, V>) -> Int"
            /// The last element. Traps BOUNDS if there is none.
            10 Latest Traps Nothing "latest(xs: multi T) -> T"
            /// The same as `xs[i]`.
            11 ListGet Traps Nothing "get(xs: multi T, i: Int) -> T"
            /// The value under `k`. Traps KEY if there is none.
            12 MapGet Traps Nothing "get(m: map<K, V>, k: K) -> V"
            /// The same as `xs[i] = v`.
            13 ListSet Traps Nothing "set(mut xs: multi T, i: Int, take v: T)"
            /// The same as `m[k] = v`.
            14 MapSet Pure Nothing "set(mut m: map<K, V>, k: K, take v: V)"
            /// Whether `k` is a key.
            15 Has Pure Nothing "has(m: map<K, V>, k: K) -> Bool"
            /// A multi of `n` clones of `v`. Traps BOUNDS if `n` is negative.
            16 Filled Traps Nothing "filled(n: Int, v: T) -> multi T"
            /// The keys, in insertion order.
            17 Keys Pure Nothing "keys(m: map<K, V>) -> multi K"
            /// The key of the `i`th entry.
            18 KeyAt Traps Nothing "key_at(m: map<K, V>, i: Int) -> K"
            /// The value of the `i`th entry.
            19 ValAt Traps Nothing "val_at(m: map<K, V>, i: Int) -> V"
            /// A stable sort of numbers, Texts, or a class with `fn less(other: C) -> Bool`.
            20 Sort Traps Nothing "sort(mut xs: multi T)"
            /// The byte at offset `i`. Traps BOUNDS out of range.
            21 ByteAt Traps Nothing "byte_at(t: Text, i: Int) -> Int"
            /// The nearest Float.
            22 Float Pure Nothing "float(n: Int) -> Float"
            /// Rounds toward zero. Traps BOUNDS on NaN or overflow.
            23 Trunc Traps Nothing "trunc(x: Float) -> Int"
            /// The magnitude. The least Int stays as it is.
            24 AbsInt Pure Nothing "abs(n: Int) -> Int"
            /// The magnitude.
            25 AbsFloat Pure Nothing "abs(x: Float) -> Float"
            /// The lesser.
            26 MinInt Pure Nothing "min(a: Int, b: Int) -> Int"
            /// `a`, unless `b` is less.
            27 MinFloat Pure Nothing "min(a: Float, b: Float) -> Float"
            /// The greater.
            28 MaxInt Pure Nothing "max(a: Int, b: Int) -> Int"
            /// `a`, unless `b` is greater.
            29 MaxFloat Pure Nothing "max(a: Float, b: Float) -> Float"
            /// The square root.
            30 Sqrt Pure Nothing "sqrt(x: Float) -> Float"
            /// The same bytes, as Bytes.
            31 BytesOfText Pure Nothing "bytes_of_text(t: Text) -> Bytes"
            /// The same bytes, as Text.
            32 TextOfBytes Pure Nothing "text_of_bytes(b: Bytes) -> Text"
            /// The number of bytes.
            33 BytesLen Pure Nothing "bytes_len(b: Bytes) -> Int"
            /// The byte at offset `i`. Traps BOUNDS out of range.
            34 BytesAt Traps Nothing "bytes_at(b: Bytes, i: Int) -> Int"
            /// The number of bytes.
            35 LenOfBytes Pure Nothing "len(b: Bytes) -> Int"
            /// Only as the subject of `for`: streams a file's lines, in constant memory.
            36 FsLines World Nothing "fs.lines(p: Text) -> multi Text"
            /// Only as the subject of `for`: streams the lines of standard input.
            37 IoLines World Nothing "io.lines() -> multi Text"
            /// Compact JSON.
            38 JsonEncode Pure Nothing "json.encode(x: T) -> Text"
            /// JSON indented by two spaces.
            39 JsonPretty Pure Nothing "json.pretty(x: T) -> Text"
            /// Written `json.decode(t) as T`. Nil if the text is malformed or does not fit T.
            40 JsonDecode World Nothing "json.decode(t: Text) -> ?T"
        }
        called {
            /// Traps EXPLICIT with this message.
            50 Abort Traps Nothing "abort(why: Text) -> Never"
            /// Raises a caught error again, unchanged.
            51 Raise Traps Nothing "abort(e: Error) -> Never"
            /// The trap that a handler was entered for.
            52 Caught World Nothing "$caught() -> Error"
            /// Traps DB. `form` is the keyword that was reached.
            53 DbStub Traps Nothing "$db_stub(form: Text) -> Never"
            /// Traps KEY.
            54 MissingKey Traps Nothing "$missing_key(m: map<K, V>, k: K) -> Never"
            /// Traps with a `TrapCode` and a message.
            55 Fail Traps Nothing "$fail(code: Int, message: Text) -> Never"
            /// Whether two values of type `ty` have equal contents.
            56 Equal Pure Nothing "$equal(a: T, b: T, ty: Int) -> Bool"
            /// A deep copy of a value that needs a drop.
            57 DeepCopy Pure Nothing "$deep_copy(x: T) -> T"
            /// A value of type `ty` as a failed assertion shows it.
            58 Describe Pure Nothing "$describe(x: T, ty: Int) -> Text"

            /// Prints a line.
            60 Print World Nothing "print(t: Text)"
            /// Prints a line to standard error.
            61 PrintErr World Nothing "print_err(t: Text)"
            /// Prints a number and a newline.
            62 PrintInt World Nothing "print_int(n: Int)"
            /// Wall-clock milliseconds since 1970.
            63 Now World Nothing "now() -> Int"

            /// An empty multi of type `ty`.
            70 ListNew Pure Nothing "$list_new(ty: Int, capacity: Int) -> multi T"
            /// `filled`, as a multi of type `ty`.
            71 ListFilled Traps Nothing "$list_filled(ty: Int, n: Int, v: T) -> multi T"
            /// Adds an element at the end.
            72 Push Pure Nothing "push(mut xs: multi T, take v: T)"
            /// Removes the last element. Traps BOUNDS if there is none.
            73 Pop Traps Nothing "pop(mut xs: multi T) -> T"
            /// Removes the first element, in amortised constant time. Traps BOUNDS if there is none.
            74 Shift Traps Nothing "shift(mut xs: multi T) -> T"
            /// Inserts before index `i`, which may be the length.
            75 InsertAt Traps Nothing "insert_at(mut xs: multi T, i: Int, take v: T)"
            /// Removes the element at index `i`.
            76 RemoveAt Traps Nothing "remove_at(mut xs: multi T, i: Int) -> T"
            /// Removes every element.
            77 ListClear Pure Nothing "clear(mut xs: multi T)"
            /// Clones of the elements from `from` up to `to`, both clamped.
            78 Slice Pure Nothing "slice(xs: multi T, from: Int, to: Int) -> multi T"
            /// Reverses in place.
            79 Reverse Pure Nothing "reverse(mut xs: multi T)"
            /// Whether an element equals `v`.
            80 ListContains Pure Nothing "contains(xs: multi T, v: T) -> Bool"
            /// Sorts Ints, Floats or Texts.
            81 SortValues Pure Nothing "$sort_values(mut xs: multi T)"
            /// The elements' words, which own nothing, for a generated sort to put in order.
            82 ListWords Pure Nothing "$list_words(xs: multi T) -> multi Int"
            /// Overwrites the elements with a permutation of their own words.
            83 ListReorder Pure Nothing "$list_reorder(mut xs: multi T, words: multi Int)"

            /// An empty map of type `ty`.
            90 MapNew Pure Nothing "$map_new(ty: Int) -> map<K, V>"
            /// The address of the value under `k`, or nil.
            91 MapFind Pure Nothing "$map_find(m: map<K, V>, k: K) -> Address"
            /// The address of the value under `k`, which starts as a zero word if `k` is new.
            92 MapEntry Pure Nothing "$map_entry(mut m: map<K, V>, k: K) -> Address"
            /// Removes a key, and says whether it was there.
            93 Remove Pure Nothing "remove(mut m: map<K, V>, k: K) -> Bool"
            /// Removes every entry.
            94 MapClear Pure Nothing "clear(mut m: map<K, V>)"
            /// The first entry's cursor that is at least `from`, or -1. Iteration starts from 0.
            95 MapNext Pure Nothing "$map_next(m: map<K, V>, from: Int) -> Int"
            /// The cursor of the `i`th entry. Traps BOUNDS.
            96 MapCursor Traps Nothing "$map_cursor(m: map<K, V>, i: Int) -> Int"
            /// The key at a cursor.
            97 MapKey Pure Nothing "$map_key(m: map<K, V>, cursor: Int) -> K"
            /// The address of the value at a cursor.
            98 MapValue Pure Nothing "$map_value(m: map<K, V>, cursor: Int) -> Address"
            /// `keys`, as a multi of type `ty`.
            99 MapKeys Pure Nothing "$map_keys(m: map<K, V>, ty: Int) -> multi K"

            /// `t .. more`, in place if nothing else holds `t`.
            110 Append Pure Nothing "$append(take t: Text, more: Text) -> Text"
            /// Appends an Int's digits.
            111 AppendInt Pure Nothing "$append_int(take t: Text, n: Int) -> Text"
            /// Appends a Float's shortest form.
            112 AppendFloat Pure Nothing "$append_float(take t: Text, x: Float) -> Text"
            /// Appends to the Text in a slot, which stays as it was if memory runs out.
            113 AppendAt Pure Nothing "$append_at(mut slot: Address, more: Text)"
            /// Whether two Texts, Bytes or nils are equal.
            114 TextEqual Pure Nothing "$text_equal(a: Text, b: Text) -> Bool"
            /// -1, 0 or 1, by bytes.
            115 TextCompare Pure Nothing "$text_compare(a: Text, b: Text) -> Int"
            /// The number of words, which whitespace separates.
            116 Words Pure Nothing "words(t: Text) -> Int"
            /// The decimal digits.
            117 IntToText Pure Nothing "int_to_text(n: Int) -> Text"
            /// Up to `length` bytes from offset `start`, clamped.
            118 Substr Pure Nothing "substr(t: Text, start: Int, length: Int) -> Text"
            /// A Text of one byte. Traps BOUNDS outside 0..255.
            119 CharOf Traps Nothing "char_of(byte: Int) -> Text"
            /// The UTF-8 characters. A byte that is part of none stands alone.
            120 Chars Pure Nothing "chars(t: Text) -> multi Text"
            /// The lines, without their LF or CRLF.
            121 Lines Pure Nothing "lines(t: Text) -> multi Text"
            /// The offset of the first `s`, or -1.
            122 IndexOf Pure Nothing "index_of(t: Text, s: Text) -> Int"
            /// The offset of the last `s`, or -1.
            123 LastIndexOf Pure Nothing "last_index_of(t: Text, s: Text) -> Int"
            /// Whether `s` occurs in `t`.
            124 TextContains Pure Nothing "contains(t: Text, s: Text) -> Bool"
            /// Whether `t` starts with `s`.
            125 StartsWith Pure Nothing "starts_with(t: Text, s: Text) -> Bool"
            /// Whether `t` ends with `s`.
            126 EndsWith Pure Nothing "ends_with(t: Text, s: Text) -> Bool"
            /// Without whitespace at either end.
            127 Trim Pure Nothing "trim(t: Text) -> Text"
            /// In lower case, by Unicode's rules for each character.
            128 ToLower Pure Nothing "to_lower(t: Text) -> Text"
            /// In upper case, by Unicode's rules for each character.
            129 ToUpper Pure Nothing "to_upper(t: Text) -> Text"
            /// With `b` in place of every `a`. An empty `a` changes nothing.
            130 ReplaceAll Pure Nothing "replace_all(t: Text, a: Text, b: Text) -> Text"
            /// `n` copies in a row.
            131 Repeat Traps Nothing "repeat(t: Text, n: Int) -> Text"
            /// With spaces before it, up to `width` characters.
            132 PadLeft Traps Nothing "pad_left(t: Text, width: Int) -> Text"
            /// With spaces after it, up to `width` characters.
            133 PadRight Traps Nothing "pad_right(t: Text, width: Int) -> Text"
            /// The pieces between each `sep`, empty ones too. An empty `sep` gives the characters.
            134 Split Traps Nothing "split(t: Text, sep: Text) -> multi Text"
            /// The pieces between runs of whitespace.
            135 SplitWs Pure Nothing "split_ws(t: Text) -> multi Text"
            /// The Texts in a row, with `sep` between them.
            136 Join Pure Nothing "join(xs: multi Text, sep: Text) -> Text"

            /// With `digits` decimals, as C's `%.*f`.
            140 Fixed Traps Nothing "fixed(x: Float, digits: Int) -> Text"
            /// The fewest digits that read back the same.
            141 FloatToText Pure Nothing "float_to_text(x: Float) -> Text"
            /// -1, 0 or 1. NaN is greatest.
            142 FloatCmp Pure Nothing "float_cmp(a: Float, b: Float) -> Int"
            /// A decimal number with an optional sign and surrounding whitespace. Nil for anything else, or overflow.
            143 ParseInt Pure Nothing "parse_int(t: Text) -> ?Int"
            /// As `parse_int`, with a fraction and an exponent allowed; nil if it is too large for a Float.
            144 ParseFloat Pure Nothing "parse_float(t: Text) -> ?Float"

            /// Up to `length` bytes from offset `start`, clamped.
            150 BytesSlice Pure Nothing "bytes_slice(b: Bytes, start: Int, length: Int) -> Bytes"
            /// The same as `a == b`.
            151 BytesEq Pure Nothing "bytes_eq(a: Bytes, b: Bytes) -> Bool"
            /// `a`, then `b`.
            152 BytesConcat Pure Nothing "bytes_concat(take a: Bytes, b: Bytes) -> Bytes"
            /// Standard base64, padded.
            153 Base64Encode Pure Nothing "base64_encode(b: Bytes) -> Text"
            /// Nil unless `t` is standard base64.
            154 Base64Decode Pure Nothing "base64_decode(t: Text) -> ?Bytes"
            /// Two lower-case digits a byte.
            155 Hex Pure Nothing "hex(b: Bytes) -> Text"
            /// The SHA-1 digest.
            156 Sha1 Pure Nothing "sha1(b: Bytes) -> Bytes"
            /// The SHA-256 digest.
            157 Sha256 Pure Nothing "sha256(b: Bytes) -> Bytes"
            /// The HMAC of `msg` with SHA-256.
            158 HmacSha256 Pure Nothing "hmac_sha256(key: Bytes, msg: Bytes) -> Bytes"

            /// Whether something is at `p`.
            160 FsExists World Nothing "fs.exists(p: Text) -> Bool"
            /// Nil if nothing is there. Follows links; `link` says that `p` is one.
            161 FsStat World Nothing "fs.stat(p: Text) -> ?Stat"
            /// Every name in a directory, sorted.
            162 FsList World Nothing "fs.list(dir: Text) -> multi Text"
            /// A whole file.
            163 FsReadAll World Nothing "fs.read_all(p: Text) -> Text"
            /// At most the first `cap` bytes of a file.
            164 FsReadCapped World Nothing "fs.read_all(p: Text, cap: Int) -> Text"
            /// At most `length` bytes from `offset`. Traps BOUNDS if `offset` is negative.
            165 FsReadAt World Nothing "fs.read_at(p: Text, offset: Int, length: Int) -> Text"
            /// Creates or overwrites a file.
            166 FsWrite World Nothing "fs.write(p: Text, t: Text)"
            /// Replaces a file atomically and durably, keeping its mode.
            167 FsSave World Nothing "fs.save(p: Text, t: Text)"
            /// Adds to the end of a file, creating it if need be.
            168 FsAppend World Nothing "fs.append(p: Text, t: Text)"
            /// Removes a file or an empty directory.
            169 FsRemove World Nothing "fs.remove(p: Text)"
            /// Moves `a` to `b`, overwriting it.
            170 FsRename World Nothing "fs.rename(a: Text, b: Text)"
            /// Creates a directory and its parents.
            171 FsMkdir World Nothing "fs.mkdir(p: Text)"
            /// The path `b` inside `a`, or `b` alone if it is absolute.
            172 FsJoin Pure Nothing "fs.join(a: Text, b: Text) -> Text"
            /// A path's last part.
            173 FsName Pure Nothing "fs.name(p: Text) -> Text"
            /// A path without its last part: `.` for a bare name.
            174 FsParent Pure Nothing "fs.parent(p: Text) -> Text"
            /// Opens the reader behind `fs.lines`.
            175 OpenLines World Nothing "$open_lines(p: Text) -> Handle"
            /// A reader's next line.
            176 NextLine World Nothing "$next_line(reader: Handle) -> ?Text"

            /// The next line of standard input without its LF or CRLF, or nil at the end.
            180 IoReadLine World Nothing "io.read_line() -> ?Text"
            /// The rest of standard input.
            181 IoReadAll World Nothing "io.read_all() -> Text"
            /// Prints without a newline.
            182 IoWrite World Nothing "io.write(t: Text)"
            /// Writes out what has been printed.
            183 IoFlush World Nothing "io.flush()"
            /// Whether standard output is a terminal.
            184 IoIsTerminal World Nothing "io.is_terminal() -> Bool"

            /// An environment variable.
            190 EnvGet World Nothing "env.get(name: Text) -> ?Text"
            /// The current directory.
            191 EnvCwd World Nothing "env.cwd() -> Text"
            /// `linux`, `macos`, `windows` or `wasi`.
            192 EnvOs World Nothing "env.os() -> Text"
            /// Ends the program with this status.
            193 EnvExit World Nothing "env.exit(code: Int) -> Never"
            /// Whether SIGINT or SIGTERM has come. Once this is called, they end blocking calls instead of killing.
            194 EnvStopping World Nothing "env.stopping() -> Bool"
            /// The `name` in `wo.toml`.
            195 EnvName World Nothing "env.name() -> Text"
            /// The `version` in `wo.toml`.
            196 EnvVersion World Nothing "env.version() -> Text"

            /// Wall-clock milliseconds since 1970.
            200 TimeNow World Nothing "time.now() -> Int"
            /// Monotonic microseconds.
            201 TimeTicks World Nothing "time.ticks() -> Int"
            /// Waits for `ms` milliseconds.
            202 TimeSleep World Nothing "time.sleep(ms: Int)"
            /// The moment in UTC, to the second: `2024-02-29T12:00:00Z`.
            203 TimeIso Pure Nothing "time.iso(ms: Int) -> Text"
            /// The moment in the local zone. Months count from 1, and Sunday is 0.
            204 TimeLocal World Nothing "time.local(ms: Int) -> TimeParts"

            /// Runs a program to its end, with no shell. Nil if it cannot start.
            210 ProcRun World Processes "proc.run(cmd: Text, args: multi Text) -> ?Proc"
            /// The same, with `input` as its standard input.
            211 ProcRunWithInput World Processes "proc.run(cmd: Text, args: multi Text, input: Text) -> ?Proc"

            /// Listens for TCP connections.
            220 NetListen World Sockets "net.listen(host: Text, port: Int) -> Int"
            /// Waits for a connection.
            221 NetAccept World Sockets "net.accept(l: Int) -> Int"
            /// Opens a connection.
            222 NetConnect World Sockets "net.connect(host: Text, port: Int) -> Int"
            /// What has arrived, up to `max` bytes, or `""` at the end.
            223 NetRead World Sockets "net.read(c: Int, max: Int) -> Text"
            /// Sends all of `t`.
            224 NetWrite World Sockets "net.write(c: Int, t: Text)"
            /// The other end's address and port, as `127.0.0.1:8080`. A listener gives its own.
            225 NetPeer World Sockets "net.peer(c: Int) -> Text"
            /// Closes a connection or a listener. Closing it again does nothing.
            226 NetClose World Sockets "net.close(c: Int)"
            /// `accept`, or nil after `ms` milliseconds.
            227 NetAcceptDl World Sockets "net.accept_dl(l: Int, ms: Int) -> ?Int"
            /// `read`, or nil after `ms` milliseconds. With 0 it does not wait.
            228 NetReadDl World Sockets "net.read_dl(c: Int, max: Int, ms: Int) -> ?Text"
            /// `write`, or false after `ms` milliseconds.
            229 NetWriteDl World Sockets "net.write_dl(c: Int, t: Text, ms: Int) -> Bool"

            /// A value of type `ty` as JSON.
            240 JsonWrite Traps Nothing "$json_write(x: T, ty: Int, pretty: Bool) -> Text"
            /// Decodes to the optional type `ty`. Absent fields that have defaults are left as zero words.
            241 JsonRead World Nothing "$json_read(t: Text, ty: Int) -> T"
            /// The fields that the last decode left to their defaults, in document order: for each, its address, its
            /// class's `TypeId` and its index.
            242 JsonDefaults World Nothing "$json_defaults() -> multi Int"
            /// Why and where the last decode failed, or `""` if it did not.
            243 JsonError World Nothing "json.error() -> Text"

            /// Rounds down.
            250 MathFloor Pure Nothing "math.floor(x: Float) -> Float"
            /// Rounds up.
            251 MathCeil Pure Nothing "math.ceil(x: Float) -> Float"
            /// Rounds to the nearest whole number, halves away from zero.
            252 MathRound Pure Nothing "math.round(x: Float) -> Float"
            /// `x` to the power `y`.
            253 MathPow Pure Nothing "math.pow(x: Float, y: Float) -> Float"
            /// e to the power `x`.
            254 MathExp Pure Nothing "math.exp(x: Float) -> Float"
            /// The natural logarithm.
            255 MathLog Pure Nothing "math.log(x: Float) -> Float"
            /// The sine, in radians.
            256 MathSin Pure Nothing "math.sin(x: Float) -> Float"
            /// The cosine, in radians.
            257 MathCos Pure Nothing "math.cos(x: Float) -> Float"
            /// The tangent, in radians.
            258 MathTan Pure Nothing "math.tan(x: Float) -> Float"
            /// The angle of the point `x`, `y`.
            259 MathAtan2 Pure Nothing "math.atan2(y: Float, x: Float) -> Float"
            /// An Int from 0 to below `n`. Traps BOUNDS unless `n` is positive.
            260 MathRandom World Nothing "math.random(n: Int) -> Int"

            /// An embedded file. Traps IO if there is none.
            270 AssetsRead World Nothing "assets.read(p: Text) -> Text"
            /// Whether a file is embedded.
            271 AssetsExists World Nothing "assets.exists(p: Text) -> Bool"
            /// The embedded paths, sorted.
            272 AssetsList World Nothing "assets.list() -> multi Text"
        }
    }};
}
