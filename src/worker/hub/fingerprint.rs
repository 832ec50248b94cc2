//! The response headers that tell one upload of a file from the next.

use crate::experiments::encode;
use crate::worker::fetch::Response;

/// What a server said about one file. Each part is empty if it is unknown.
#[derive(Clone)]
pub struct Fingerprint {
    pub etag: String,
    pub last_modified: String,
    pub size: String,
}

impl Fingerprint {
    pub fn of_response(response: &Response, size: Option<u64>) -> Self {
        let etag = response.header("etag").unwrap_or_default();
        // Servers alter the ETag of a compressed copy.
        let etag = etag.trim_start_matches("W/").trim_matches('"').trim_end_matches("-gzip").trim_end_matches("-br");
        Self {
            etag: etag.to_owned(),
            last_modified: response.header("last-modified").unwrap_or_default(),
            size: size.map_or(String::new(), |size| size.to_string()),
        }
    }

    /// Whether both may describe the same upload. An unknown part agrees with anything.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let agree = |a: &str, b: &str| a == b || a.is_empty() || b.is_empty();
        agree(&self.etag, &other.etag)
            && agree(&self.last_modified, &other.last_modified)
            && agree(&self.size, &other.size)
    }

    /// The stored form: three strings in postcard's encoding. Readers' caches hold it, so it must not change.
    pub fn to_bytes(&self) -> Vec<u8> {
        encode(&[&self.etag, &self.last_modified, &self.size])
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let [etag, last_modified, size] = postcard::from_bytes::<[String; 3]>(bytes).ok()?;
        Some(Self { etag, last_modified, size })
    }
}
