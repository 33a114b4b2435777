//! What native code bakes in about the runtime, as one number that a stub and a compiler must agree on.

/// A hash of the object layout, the native interface and the builtin table, without their comments and spacing. Any
/// other change to those three files, even to a `use`, makes `woc` refuse every stub that was built before it.
pub const fn abi_fingerprint() -> u64 {
    const FINGERPRINT: u64 = {
        let sources =
            [include_str!("layout.rs"), include_str!("machine.rs"), include_str!("builtins/table.rs")];
        let mut hash = 0xCBF2_9CE4_8422_2325;
        let mut index = 0;
        while index < sources.len() {
            hash = hash_code(hash, sources[index].as_bytes());
            index += 1;
        }
        hash
    };
    FINGERPRINT
}

/// FNV-1a, since it has to run at compile time.
const fn hash_code(mut hash: u64, mut source: &[u8]) -> u64 {
    let mut in_comment = false;
    while let [byte, rest @ ..] = source {
        in_comment = matches!(source, [b'/', b'/', ..]) || (in_comment && *byte != b'\n');
        if !in_comment && *byte > b' ' {
            hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01B3);
        }
        source = rest;
    }
    hash
}
