//! A set of files that redcar makes again and again, in a folder that may hold the user's files too.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, ErrorKind, Write};
use std::path::{Component, Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::draft::Draft;
use crate::runtime::digest::sha256;
use crate::runtime::durable;
use crate::runtime::error::RunError;
use crate::runtime::schema::check_schema;

const SCHEMA: u64 = 1;

/// What redcar wrote. A file is its own only while it has a hash that is listed here, so an edited one is the user's.
#[derive(Default, Serialize, Deserialize)]
struct OwnFiles {
    schema: u64,
    sha256: BTreeMap<String, BTreeSet<String>>,
}

enum Content {
    Bytes(Vec<u8>),
    Draft(Draft),
}

/// No file changes before [`finish`](Self::finish), and none at all if one file is refused.
pub struct OutputFolder {
    folder: PathBuf,
    list: PathBuf,
    own: OwnFiles,
    new: BTreeMap<String, Content>,
    force: bool,
}

impl OutputFolder {
    /// `set` names the set, such as `report`. Its files are listed in `.redcar-SET.json` in the folder.
    pub fn open(folder: &Path, set: &str, force: bool) -> Result<Self, RunError> {
        let list = folder.join(format!(".redcar-{set}.json"));
        // A list that cannot be read shows no file to be redcar's.
        let own = fs::read(&list).ok().and_then(|text| serde_json::from_slice(&text).ok());
        let own: OwnFiles = own.unwrap_or_default();
        check_schema(own.schema, SCHEMA)
            .map_err(|why| RunError::Refused(format!("{}: {why}", list.display())))?;
        Ok(Self { folder: folder.to_owned(), list, own, new: BTreeMap::new(), force })
    }

    /// Counts a file as redcar's own as it now stands. For one from before there were lists, which the caller has
    /// recognised in another way.
    pub fn adopt(&mut self, name: &str) {
        if let Some(hash) = self.hash_on_disk(name) {
            self.own.sha256.entry(name.to_owned()).or_default().insert(hash);
        }
    }

    /// `name` is relative to the folder, with `/` between its parts.
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Vec<u8>>) {
        self.new.insert(name.into(), Content::Bytes(bytes.into()));
    }

    /// As [`add`](Self::add), for a file that is too large to build in memory.
    pub fn add_with(
        &mut self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), RunError> {
        let path = self.folder.join(name);
        let draft = draft_for(&path, write).map_err(RunError::at(path.display()))?;
        self.new.insert(name.to_owned(), Content::Draft(draft));
        Ok(())
    }

    /// Refuses a name that is taken by a file of the user's. Call it before long work, to fail early.
    pub fn check(&self, name: &str) -> Result<(), RunError> {
        let path = self.folder.join(name);
        if self.force || path.symlink_metadata().is_err() || self.is_own(name) {
            return Ok(());
        }
        Err(RunError::Refused(format!(
            "{} exists, and is not as redcar wrote it; move it away, or add --force to overwrite it",
            path.display()
        )))
    }

    /// Writes the files that were added, and removes redcar's other files of this set.
    pub fn finish(mut self) -> Result<(), RunError> {
        let mut listed = OwnFiles { schema: SCHEMA, sha256: BTreeMap::new() };
        let mut changed = Vec::new();
        for (name, content) in std::mem::take(&mut self.new) {
            let path = self.folder.join(&name);
            let hash = match &content {
                Content::Bytes(bytes) => sha256(&bytes[..]),
                Content::Draft(draft) => File::open(draft.path()).map(BufReader::new).and_then(sha256),
            };
            let hash = hash.map_err(RunError::at(path.display()))?;
            if self.hash_on_disk(&name).as_ref() != Some(&hash) {
                self.check(&name)?;
                changed.push((path, content));
            }
            self.own.sha256.entry(name.clone()).or_default().insert(hash.clone());
            listed.sha256.insert(name, [hash].into());
        }
        // Old and new are both listed meanwhile, so a kill leaves no file that redcar cannot show to be its own.
        self.own.schema = SCHEMA;
        self.save_list(&self.own)?;
        for (path, content) in changed {
            let draft = match content {
                Content::Bytes(bytes) => draft_for(&path, |file| file.write_all(&bytes)),
                Content::Draft(draft) => Ok(draft),
            };
            draft.and_then(|draft| draft.publish(true)).map_err(RunError::at(path.display()))?;
        }
        let mut stale =
            self.own.sha256.keys().filter(|&name| !listed.sha256.contains_key(name) && self.is_own(name));
        stale.try_for_each(|name| remove(&self.folder.join(name)))?;
        self.save_list(&listed)
    }

    fn is_own(&self, name: &str) -> bool {
        let hashes = self.own.sha256.get(name);
        hashes.is_some_and(|hashes| self.hash_on_disk(name).is_some_and(|hash| hashes.contains(&hash)))
    }

    /// Of a plain file. A list may come from anyone, so a name that leads out of the folder has none.
    fn hash_on_disk(&self, name: &str) -> Option<String> {
        let path = self.folder.join(name);
        let stays_inside = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let is_plain = stays_inside && path.symlink_metadata().ok()?.is_file();
        sha256(BufReader::new(is_plain.then(|| File::open(path).ok())??)).ok()
    }

    fn save_list(&self, files: &OwnFiles) -> Result<(), RunError> {
        let text = serde_json::to_vec(files).expect("the keys are strings");
        fs::create_dir_all(&self.folder)
            .and_then(|()| durable::replace(&self.list, &text))
            .map_err(RunError::at(self.list.display()))
    }
}

/// A whole, synced file that is yet to take the name `path`.
fn draft_for(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Draft> {
    fs::create_dir_all(durable::folder_of(path))?;
    let (draft, file) = Draft::of(path)?;
    let mut writer = BufWriter::new(&file);
    write(&mut writer).and_then(|()| writer.flush())?;
    durable::sync(&file).map(|()| draft)
}

fn remove(path: &Path) -> Result<(), RunError> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(RunError::at(path.display())(error)),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unchanged_files_of_its_own_are_replaced_or_removed() {
        let home = tempfile::tempdir().unwrap();
        let read = |name: &str| fs::read_to_string(home.path().join(name)).ok();
        let write = |names: &[&str], text: &str, force| {
            let mut folder = OutputFolder::open(home.path(), "report", force)?;
            names.iter().for_each(|&name| folder.add(name, text));
            folder.finish()
        };
        write(&["page", "plots/old", "plots/edited"], "1", false).unwrap();
        fs::write(home.path().join("plots/edited"), "mine").unwrap();
        fs::write(home.path().join("theirs"), "mine").unwrap();

        for taken in ["theirs", "plots/edited"] {
            assert!(write(&["page", taken], "2", false).unwrap_err().to_string().contains(taken));
            assert_eq!(read("page").unwrap(), "1");
        }
        write(&["page"], "3", false).unwrap();
        assert_eq!(
            ["page", "plots/old", "plots/edited"].map(read),
            [Some("3".into()), None, Some("mine".into())]
        );
        write(&["theirs"], "4", true).unwrap();
        assert_eq!(["page", "theirs"].map(read), [None, Some("4".into())]);

        let mut folder = OutputFolder::open(home.path(), "report", false).unwrap();
        folder.adopt("plots/edited");
        folder.add_with("large", |file| file.write_all(b"5")).unwrap();
        folder.finish().unwrap();
        assert_eq!(["plots/edited", "large"].map(read), [None, Some("5".into())]);
    }
}
