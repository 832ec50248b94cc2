//! The filter `tojson`, which in transformers is Python's `json.dumps`. Jinja's own would escape `<` and leave out the
//! spaces, and so give other tokens.

use std::io::{self, Cursor, Write};

use minijinja::value::Kwargs;
use minijinja::{Error, ErrorKind, State, Value};
use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter, Serializer};

use crate::{MAX_BYTES, failure};

/// One line, with a space after each comma and colon.
struct PythonFormatter;

impl Formatter for PythonFormatter {
    fn begin_array_value<W: ?Sized + Write>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        writer.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, writer: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_array_value(writer, is_first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, writer: &mut W) -> io::Result<()> {
        writer.write_all(b": ")
    }
}

/// Takes `indent`, and `ensure_ascii=False`, which is the default. Any other option is an error.
pub fn filter(state: &mut State, value: &Value, options: Kwargs) -> Result<String, Error> {
    let indent = options.get::<Option<u8>>("indent")?.map(|width| vec![b' '; width.into()]);
    if options.get::<Option<bool>>("ensure_ascii")? == Some(true) {
        return Err(failure("tojson does not take ensure_ascii=True"));
    }
    options.assert_all_used()?;

    // A small value can stand for a huge text, so the buffer cannot grow. The fuel bounds how often it is made.
    state.consume_fuel(100)?;
    let mut buffer = vec![0; MAX_BYTES];
    let mut writer = Cursor::new(&mut buffer[..]);
    let written = match &indent {
        Some(indent) => {
            value.serialize(&mut Serializer::with_formatter(&mut writer, PrettyFormatter::with_indent(indent)))
        }
        None => value.serialize(&mut Serializer::with_formatter(&mut writer, PythonFormatter)),
    };
    written.map_err(|cause| if cause.is_io() { ErrorKind::OutOfFuel.into() } else { failure(cause) })?;
    let length = writer.position() as usize;
    Ok(String::from_utf8_lossy(&buffer[..length]).into_owned())
}
