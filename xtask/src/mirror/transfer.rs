//! A range of a file as it comes from the hub. A transfer that is cut or falls silent resumes where it stopped.

use std::io::{self, Read};
use std::ops::Range;

use ureq::BodyReader;

use super::failure::Failure;
use super::requests::MAX_TRIES;
use super::upstream::{RemoteFile, Upstream};

pub struct Transfer {
    upstream: Upstream,
    file: RemoteFile,
    /// The bytes that are still to come.
    range: Range<u64>,
    body: Option<BodyReader<'static>>,
}

impl Transfer {
    /// Nothing is asked of the hub until the first `fill`.
    pub fn new(upstream: &Upstream, file: &RemoteFile, range: Range<u64>) -> Self {
        Self { upstream: upstream.clone(), file: file.clone(), range, body: None }
    }

    /// Fills the buffer with the next bytes. It gives up when `MAX_TRIES` responses in a row break off before a byte.
    pub fn fill(&mut self, mut buffer: &mut [u8]) -> Result<(), Failure> {
        let mut empty_responses = 0;
        while !buffer.is_empty() {
            let body = match &mut self.body {
                Some(body) => body,
                None => self.body.insert(self.upstream.get(&self.file, self.range.clone())?),
            };
            match body.read(buffer) {
                Ok(count) if count > 0 => {
                    buffer = &mut buffer[count..];
                    self.range.start += count as u64;
                    empty_responses = 0;
                }
                ended => {
                    self.body = None;
                    empty_responses += 1;
                    if empty_responses == MAX_TRIES {
                        return Err(Failure::bad_gateway(ended.err().unwrap_or(io::ErrorKind::UnexpectedEof.into())));
                    }
                }
            }
        }
        Ok(())
    }
}
