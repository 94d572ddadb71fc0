//! The folder of plots: each chart as SVG, as PDF, and as CSV.

use std::collections::HashSet;

use crate::report::plots::Picture;
use crate::runtime::output::OutputFolder;

const LONGEST_NAME: usize = 180;

/// Stores each picture, and changes its name to one that neither another picture nor a file of the user's has.
pub fn add(pictures: Vec<&mut Picture>, folder: &mut OutputFolder) {
    let mut taken = HashSet::new();
    for picture in pictures {
        let plain = plain_name(&picture.name);
        let mut names = [plain.clone()].into_iter().chain((2..).map(|copy| format!("{plain}-{copy}")));
        let is_free = |name: &String| {
            taken.insert(name.clone()) && files(name).iter().all(|it| folder.check(it).is_ok())
        };
        picture.name = names.find(is_free).expect("the names never end");
        let contents = [picture.svg.as_bytes(), &picture.pdf, picture.csv.as_bytes()];
        files(&picture.name).into_iter().zip(contents).for_each(|(file, bytes)| folder.add(file, bytes));
    }
}

/// A name that any file system, shell and LaTeX takes.
fn plain_name(name: &str) -> String {
    let name = name.to_ascii_lowercase().replace('.', "_");
    let words = name.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
    let mut plain = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    plain.truncate(LONGEST_NAME);
    plain
}

pub fn files(stem: &str) -> [String; 3] {
    ["svg", "pdf", "csv"].map(|extension| format!("plots/{stem}.{extension}"))
}
