//! Decodes a file's bytes into text, or parses them as JSON, with errors that name the file.

use encoding::DecoderTrap;
use encoding::all::UTF_8;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::error::{Error, Result};
use super::strings::excerpt;
use crate::{ensure, error};

/// A file's text, which must be UTF-8, or UTF-16 with a byte order mark.
pub fn parse_text(file: &str, bytes: &[u8]) -> Result<String> {
    reject_placeholder_files(file, bytes)?;
    // This library links only the encodings that are used. `encoding_rs` would add 120 KB to the gzipped download.
    let (text, _) = encoding::decode(bytes, DecoderTrap::Strict, UTF_8);
    // UTF-16 without its mark is valid UTF-8 in which every other character is NUL, and must not be read so.
    let text = text.ok().filter(|text| !text.bytes().take(2).any(|byte| byte == 0));
    text.ok_or_else(|| error!(Input, "error-not-unicode", file = file))
}

pub fn parse_json<T: DeserializeOwned>(file: &str, bytes: &[u8]) -> Result<T> {
    parse_json_text(file, &parse_text(file, bytes)?)
}

/// Parses JSON that is already text. It accepts `3.0` for an integer, since that is how an index is written once it
/// has passed through an array of floats.
pub fn parse_json_text<T: DeserializeOwned>(file: &str, text: &str) -> Result<T> {
    let cause = match serde_json::from_str(text) {
        Ok(parsed) => return Ok(parsed),
        Err(cause) => cause,
    };
    // The retry parses text, since reading from a `Value` would add a second parser for each type to the download.
    let retried = with_integers(text, &cause).and_then(|text| serde_json::from_str(&text).ok());
    retried.ok_or_else(|| json_error(file, text, &cause))
}

/// The same JSON with `3` for each `3.0`, if `cause` says that a float stood where an integer was expected.
fn with_integers(text: &str, cause: &serde_json::Error) -> Option<String> {
    if !cause.is_data() || !cause.to_string().contains("floating point") {
        return None;
    }
    let mut value = serde_json::from_str(text).ok()?;
    floats_to_integers(&mut value);
    Some(value.to_string())
}

fn json_error(file: &str, text: &str, cause: &serde_json::Error) -> Error {
    let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(cause.column().saturating_sub(1)..).unwrap_or_default();
    if cause.is_eof() {
        error!(Input, "error-cut-off", file = file)
    } else if rest.starts_with("NaN") || rest.starts_with("Infinity") {
        error!(Input, "error-json-not-finite", file = file, line = cause.line())
    } else {
        error!(Input, "error-bad-file", file = file, cause = excerpt(&cause.to_string()))
    }
}

fn floats_to_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(floats_to_integers),
        Value::Object(fields) => fields.values_mut().for_each(floats_to_integers),
        _ => {
            if let Some(number) = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
                *value = (number as i64).into();
            }
        }
    }
}

/// Refuses the two things that are most often downloaded in place of a file: a Git LFS pointer and a web page.
pub fn reject_placeholder_files(file: &str, bytes: &[u8]) -> Result<()> {
    let start = bytes[..bytes.len().min(64)].trim_ascii_start().to_ascii_lowercase();
    ensure!(!start.starts_with(b"version https://git-lfs"), Input, "error-lfs-pointer", file = file);
    ensure!(!start.starts_with(b"<!doctype") && !start.starts_with(b"<html"), Network, "error-web-page", file = file);
    Ok(())
}
