//! Keeps what is slow to work out in a folder beside the models. Losing any of it costs only time.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use crate::Store;

pub struct Shelf {
    /// With none, nothing is kept.
    folder: Option<PathBuf>,
    most: usize,
}

impl Shelf {
    /// Past `most` files, those that were used longest ago make way.
    pub fn new(name: &str, most: usize) -> Shelf {
        Shelf { folder: Store::from_env().ok().map(|store| store.root().join(name)), most }
    }

    /// Nothing for a file that is missing, damaged or half written.
    pub fn get(&self, key: u64) -> Option<Vec<u8>> {
        let path = self.path(key)?;
        let mut bytes = fs::read(&path).ok()?;
        let checksum = bytes.split_off(bytes.len().checked_sub(size_of::<u32>())?);
        let _ = File::options().write(true).open(path).and_then(|file| file.set_modified(SystemTime::now()));
        (checksum == crc32fast::hash(&bytes).to_le_bytes()).then_some(bytes)
    }

    pub fn put(&self, key: u64, mut bytes: Vec<u8>) {
        let Some((folder, path)) = self.folder.as_ref().zip(self.path(key)) else { return };
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let write = || -> io::Result<()> {
            fs::create_dir_all(folder)?;
            fs::write(path, bytes)?;
            let mut files: Vec<PathBuf> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
            files.sort_by_cached_key(|file| fs::metadata(file).and_then(|facts| facts.modified()).ok());
            files.iter().rev().skip(self.most).try_for_each(fs::remove_file)
        };
        let _ = write();
    }

    fn path(&self, key: u64) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{key:016x}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_kept_comes_back_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let shelf = Shelf { folder: Some(folder.path().join("new")), most: 2 };
        shelf.put(1, b"some bytes".into());
        assert_eq!((shelf.get(1), shelf.get(2)), (Some(b"some bytes".into()), None));
        let whole = fs::read(shelf.path(1).unwrap()).unwrap();
        for length in [whole.len() - 1, 2] {
            fs::write(shelf.path(1).unwrap(), &whole[..length]).unwrap();
            assert_eq!(shelf.get(1), None);
        }
    }

    #[test]
    fn what_was_used_longest_ago_makes_way() {
        let folder = tempfile::tempdir().unwrap();
        let shelf = Shelf { folder: Some(folder.path().into()), most: 2 };
        for key in [1, 2] {
            shelf.put(key, vec![7]);
            let file = File::options().write(true).open(shelf.path(key).unwrap()).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + std::time::Duration::from_secs(key)).unwrap();
        }
        shelf.get(1);
        shelf.put(3, vec![7]);
        assert_eq!([1, 2, 3].map(|key| shelf.get(key).is_some()), [true, false, true]);
    }
}
