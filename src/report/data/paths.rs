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
    // Collecting would reserve room for every copy.
    let paths = paths.fold(HashSet::new(), |mut distinct, path| {
        distinct.insert(path);
        distinct
    });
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

/// The folder keeps its separator.
pub fn folder_and_file(id: &str) -> (&str, &str) {
    id.split_at(id.rfind(SEPARATORS).map_or(0, |at| at + 1))
}

/// For the folder of each id that is a local path: as little of it as keeps the ids distinct.
pub fn short_folders<'a>(ids: impl Iterator<Item = &'a str>) -> HashMap<String, String> {
    tails(ids.filter(|id| is_local(id)).map(|id| folder_and_file(id).0), 0)
}

/// The last part of a local path. Other text stays whole.
pub fn file_name(path: &str) -> &str {
    path.rsplit(SEPARATORS).find(|part| !part.is_empty()).filter(|_| is_local(path)).unwrap_or(path)
}

/// A message, with each local path cut down to its last part.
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
        let short = |ids: [&str; 2]| {
            let folders = short_folders(ids.into_iter());
            ids.map(|id| folders.get(folder_and_file(id).0).cloned())
        };
        assert_eq!(short(["/home/ann/a.txt:1", "sets/b.txt:1"]), [Some(String::new()), None]);
        assert_eq!(
            short(["/home/ann/x/a.txt:1", r"C:\Users\y\a.txt:1"]),
            [Some("x".into()), Some("y".into())]
        );
        assert_eq!(
            without_folders("/opt/py --table=/home/ann/t.bin '/home/ann lee/s.py' 1/2 {}"),
            "py --table=t.bin 's.py' 1/2 {}"
        );
    }
}
