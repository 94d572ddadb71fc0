//! Keeps the author's own folders out of a report, which is passed on.

use std::collections::{HashMap, HashSet};

const SEPARATORS: [char; 2] = ['/', '\\'];
const QUOTES: [char; 2] = ['"', '\''];

/// Whether `path` leads outside the directory where the experiment ran.
pub fn is_local(path: &str) -> bool {
    let has_drive = path.as_bytes().get(1..3) == Some(br":\");
    has_drive || ["/", "../", "~/", r"\\"].iter().any(|start| path.starts_with(start))
}

/// For each path, its last few parts: at least `fewest`, and as many more as tell the paths apart.
pub fn tails<'a>(paths: impl Iterator<Item = &'a str>, fewest: usize) -> HashMap<String, String> {
    let paths: HashSet<&str> = paths.collect();
    let tail = |path: &str, depth: usize| {
        let parts: Vec<&str> = path.split(SEPARATORS).filter(|part| !part.is_empty()).collect();
        parts[parts.len().saturating_sub(depth)..].join("/")
    };
    let deepest = paths.iter().map(|path| path.split(SEPARATORS).count()).max().unwrap_or(0);
    let is_enough = |&depth: &usize| {
        paths.iter().map(|path| tail(path, depth)).collect::<HashSet<_>>().len() == paths.len()
    };
    let depth = (fewest..deepest).find(is_enough).unwrap_or(deepest);
    paths.iter().map(|&path| (path.to_owned(), tail(path, depth))).collect()
}

/// Cuts the folders off the ids that are local paths, as far as the ids stay distinct.
pub fn shorten_ids<'a>(ids: impl Iterator<Item = &'a mut String>) {
    let folder_length = |id: &str| id.rfind(SEPARATORS).map_or(0, |at| at + 1);
    let local: Vec<&mut String> = ids.filter(|id| is_local(id)).collect();
    let folders = tails(local.iter().map(|id| &id[..folder_length(id)]), 0);
    for id in local {
        let (folder, file) = id.split_at(folder_length(id));
        *id = format!("{}/{file}", folders[folder]).trim_start_matches('/').to_owned();
    }
}

/// The last part of a local path. Other text stays whole.
pub fn file_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).find(|part| !part.is_empty()).filter(|_| is_local(path)).unwrap_or(path)
}

/// A command or a message, with each local path cut down to its last part.
pub fn without_folders(text: &str) -> String {
    // Every second piece is in quotes, where a path may hold spaces.
    let shorten = |(index, piece): (usize, &str)| match index % 2 == 1 && is_local(piece) {
        true => file_name(piece).to_owned(),
        false => piece.split_inclusive([' ', '=', '(']).map(file_name).collect(),
    };
    text.split_inclusive(QUOTES).enumerate().map(shorten).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_go_and_names_stay_distinct() {
        let shortened = |ids: &[&str]| {
            let mut ids: Vec<String> = ids.iter().map(|&id| id.into()).collect();
            shorten_ids(ids.iter_mut());
            ids
        };
        assert_eq!(shortened(&["/home/ann/a.txt:1", "sets/b.txt:1"]), ["a.txt:1", "sets/b.txt:1"]);
        assert_eq!(shortened(&["/home/ann/x/a.txt:1", r"C:\Users\y\a.txt:1"]), ["x/a.txt:1", "y/a.txt:1"]);
        assert_eq!(
            without_folders("/opt/py --table=/home/ann/t.bin '/home/ann lee/s.py' 1/2 {}"),
            "py --table=t.bin 's.py' 1/2 {}"
        );
    }
}
