//! Sources and `wo.toml` are UTF-8. A file that is not gets a message that says what it is.

pub const HELP: &str = "save the file with the UTF-8 encoding";

pub struct NotUtf8 {
    pub message: String,
    /// As much as can be shown, with U+FFFD for each bad sequence.
    pub legible: String,
}

pub fn decode(bytes: Vec<u8>) -> Result<String, NotUtf8> {
    // Wide encodings of ASCII are full of zeros, and so may even be valid UTF-8.
    let wide = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..]
        | [0, 0, 0xfe, 0xff, ..]
        | [1..=0x7f, 0, 0, 0, ..]
        | [0, 0, 0, 1..=0x7f, ..] => Some("UTF-32"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=0x7f, 0, _, 0, ..] | [0, 1..=0x7f, 0, ..] => {
            Some("UTF-16")
        }
        _ => None,
    };
    if let Some(encoding) = wide {
        return Err(NotUtf8 {
            message: format!("this file's encoding is {encoding}, not UTF-8"),
            legible: String::new(),
        });
    }
    String::from_utf8(bytes).map_err(|error| {
        let byte = error.as_bytes()[error.utf8_error().valid_up_to()];
        let message = format!(
            "this file's encoding is not UTF-8: it has the byte {byte:#04X}, as Latin-1 or Windows-1252 would"
        );
        NotUtf8 { message, legible: error.into_utf8_lossy() }
    })
}
