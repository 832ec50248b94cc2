//! Bytes to text and JSON.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::error::Result;
use super::strings::excerpt;
use crate::{ensure, error};

/// UTF-8 or UTF-16, with or without a byte order mark.
pub fn parse_text<'a>(file: &str, bytes: &'a [u8]) -> Result<Cow<'a, str>> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(unit).collect();
        String::from_utf16(&units).ok().map(Cow::Owned)
    };
    reject_stand_ins(file, bytes)?;
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [1..=255, 0, ..] => utf16(bytes, u16::from_le_bytes),
        [0, 1..=255, ..] => utf16(bytes, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => std::str::from_utf8(rest).ok().map(Cow::Borrowed),
    };
    text.ok_or_else(|| error!(Input, "error-not-unicode", file = file))
}

pub fn parse_json<T: DeserializeOwned>(file: &str, bytes: &[u8]) -> Result<T> {
    let text = parse_text(file, bytes)?;
    let mended = |cause: serde_json::Error| match cause.is_data() && cause.to_string().contains("floating point") {
        // Through text again, since reading from a `Value` would add a second parser for each type to the download.
        true => serde_json::from_str(&text)
            .and_then(|mut value| {
                make_numbers_whole(&mut value);
                serde_json::from_str(&value.to_string())
            })
            .or(Err(cause)),
        false => Err(cause),
    };
    serde_json::from_str(&text).or_else(mended).map_err(|cause| {
        let line = text.lines().nth(cause.line().saturating_sub(1)).unwrap_or_default();
        let rest = line.get(cause.column().saturating_sub(1)..).unwrap_or_default();
        if cause.is_eof() {
            error!(Input, "error-cut-off", file = file)
        } else if rest.starts_with("NaN") || rest.starts_with("Infinity") {
            error!(Input, "error-json-not-finite", file = file, line = cause.line())
        } else {
            error!(Input, "error-bad-file", file = file, cause = excerpt(&cause.to_string()))
        }
    })
}

/// An index that has passed through an array of floats is written `3.0`.
fn make_numbers_whole(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_numbers_whole),
        Value::Object(fields) => fields.values_mut().for_each(make_numbers_whole),
        _ => {
            if let Some(number) = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
                *value = (number as i64).into();
            }
        }
    }
}

/// Names the two things most often found in place of a file.
pub fn reject_stand_ins(file: &str, bytes: &[u8]) -> Result<()> {
    let start = bytes[..bytes.len().min(64)].trim_ascii_start().to_ascii_lowercase();
    ensure!(!start.starts_with(b"version https://git-lfs"), Input, "error-lfs-pointer", file = file);
    ensure!(!start.starts_with(b"<!doctype") && !start.starts_with(b"<html"), Network, "error-web-page", file = file);
    Ok(())
}
