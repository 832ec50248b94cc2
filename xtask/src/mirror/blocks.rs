//! Caches files on disk, in blocks of a fixed size. A block is there whole or not at all, and only one client
//! fetches it.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use super::failure::Failure;
use super::transfer::Transfer;
use super::upstream::{RemoteFile, Upstream};

const BLOCK_BYTES: u64 = 256 << 10;
/// One request asks the hub for at most 32 MiB. A fetch runs to its end even if its client leaves.
const MAX_BLOCKS_PER_REQUEST: usize = 128;

/// Set when a block is on disk, or has failed.
type Outcome = Arc<OnceLock<Result<(), Failure>>>;

pub struct Blocks {
    folder: PathBuf,
    /// The blocks that are being fetched, by their paths.
    in_flight: Arc<Mutex<HashMap<PathBuf, Outcome>>>,
}

struct Block {
    path: PathBuf,
    bytes: Range<u64>,
}

impl Block {
    fn is_on_disk(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|file| file.len() == self.bytes.end - self.bytes.start)
    }
}

/// Writes a temporary file and then renames it, so that no reader ever sees a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().expect("cached files are in folders");
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

impl Blocks {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, in_flight: Arc::default() }
    }

    /// Gives a range of a file, a block at a time. The iterator waits for each block that must be fetched.
    pub fn read(
        &self,
        upstream: &Upstream,
        file: &RemoteFile,
        range: Range<u64>,
    ) -> impl Iterator<Item = Result<Vec<u8>, Failure>> {
        let end = range.end.div_ceil(BLOCK_BYTES);
        (range.start / BLOCK_BYTES..end).map(move |index| {
            self.ensure_on_disk(upstream, file, index..end)?;
            let block = self.block(file, index);
            let mut bytes = fs::read(&block.path).map_err(Failure::bad_gateway)?;
            // The range may end within its last block, and begin within its first.
            bytes.truncate((range.end - block.bytes.start).min(BLOCK_BYTES) as usize);
            let skipped = range.start.saturating_sub(block.bytes.start) as usize;
            bytes.drain(..skipped.min(bytes.len()));
            Ok(bytes)
        })
    }

    fn block(&self, file: &RemoteFile, index: u64) -> Block {
        let path = self.folder.join(file.name.disk_path(&file.version)).join(index.to_string());
        Block { path, bytes: index * BLOCK_BYTES..file.size.min((index + 1) * BLOCK_BYTES) }
    }

    /// Waits for the first of these blocks. If no one is fetching it, fetches it with those that follow.
    fn ensure_on_disk(&self, upstream: &Upstream, file: &RemoteFile, indices: Range<u64>) -> Result<(), Failure> {
        let mut in_flight = self.in_flight.lock().expect("no holder panics");
        if let Some(outcome) = in_flight.get(&self.block(file, indices.start).path).cloned() {
            drop(in_flight);
            return outcome.wait().clone();
        }
        let blocks = indices.take(MAX_BLOCKS_PER_REQUEST).map(|index| self.block(file, index));
        let missing = blocks.take_while(|block| !in_flight.contains_key(&block.path) && !block.is_on_disk());
        let claimed: Vec<_> = missing.map(|block| (block, Outcome::default())).collect();
        let Some((first, first_outcome)) = claimed.first() else { return Ok(()) };
        let (last, _) = &claimed[claimed.len() - 1];
        in_flight.extend(claimed.iter().map(|(block, outcome)| (block.path.clone(), outcome.clone())));
        drop(in_flight);

        let mut transfer: Result<_, Failure> = Ok(Transfer::new(upstream, file, first.bytes.start..last.bytes.end));
        let first_outcome = first_outcome.clone();
        let in_flight = self.in_flight.clone();
        // The fetch has its own thread, so that a slow client does not hold up the others who want these blocks.
        std::thread::spawn(move || {
            for (block, outcome) in claimed {
                // Once one block has failed, all that follow it fail alike.
                let saved = match &mut transfer {
                    Ok(transfer) => save(transfer, &block),
                    Err(failure) => Err(failure.clone()),
                };
                if let Err(failure) = &saved {
                    transfer = Err(failure.clone());
                }
                in_flight.lock().expect("no holder panics").remove(&block.path);
                outcome.get_or_init(|| saved);
            }
        });
        first_outcome.wait().clone()
    }
}

fn save(transfer: &mut Transfer, block: &Block) -> Result<(), Failure> {
    let mut bytes = vec![0; (block.bytes.end - block.bytes.start) as usize];
    transfer.fill(&mut bytes)?;
    write_atomically(&block.path, &bytes).map_err(Failure::bad_gateway)
}
