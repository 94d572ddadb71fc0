//! The folder of a report, which may hold the user's own files too.

use std::fs;
use std::path::Path;
use std::time::Duration;

use super::plot_folder;
use crate::report::error::ReportError;
use crate::runtime::output::OutputFolder;

pub const HTML: &str = "report.html";
pub const MARKDOWN: &str = "report.md";
pub const SUMMARY_CSV: &str = "summary.csv";
pub const SUMMARY_TEX: &str = "summary.tex";
pub const GROUPS_CSV: &str = "groups.csv";
pub const FINDINGS: &str = "findings.json";
pub const RUNS_CSV: &str = "runs.csv";
pub const BASELINE_CSV: &str = "baseline.csv";

/// How each file of a report of version 0.1 starts.
const OLD_OPENINGS: [(&str, &str); 7] = [
    (HTML, "<!DOCTYPE html>"),
    (MARKDOWN, "# Rush Hour solvers compared"),
    (SUMMARY_CSV, "strategy,threads,puzzles,"),
    (SUMMARY_TEX, "% "),
    (GROUPS_CSV, "group,strategy,threads,"),
    (FINDINGS, "{\n  \"schema\": 1,"),
    (BASELINE_CSV, "group,strategy,threads,change,"),
];
/// The files of one report are written, or copied, within this time of each other.
const TOGETHER: Duration = Duration::from_secs(1);

/// Fails if the user has a file under one of the `names`, unless `force` is set.
pub fn open(path: &Path, names: &[&str], force: bool) -> Result<OutputFolder, ReportError> {
    let mut folder = OutputFolder::open(path, "report", force)?;
    old_files(path).unwrap_or_default().iter().for_each(|name| folder.adopt(name));
    names.iter().try_for_each(|name| folder.check(name))?;
    Ok(folder)
}

/// Version 0.1 kept no list of its files. They are those that look as it wrote them, and are no newer than its page.
fn old_files(folder: &Path) -> Option<Vec<String>> {
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
    let modified = |name: &str| fs::metadata(folder.join(name)).and_then(|file| file.modified()).ok();
    let (page, written) = (read(HTML), modified(HTML)?.min(modified(SUMMARY_CSV)?));
    if !page.contains("script-src 'unsafe-inline'\">\n<title>Rush Hour solvers compared</title>") {
        return None;
    }
    let has_own_ending = |name: &str, text: &str| match (name, text.lines().last().unwrap_or_default()) {
        (MARKDOWN, last) => last.starts_with("- **"),
        (SUMMARY_TEX, last) => last.starts_with('\\'),
        _ => true,
    };
    let is_as_written = |&(name, opening): &(&str, &str)| {
        let text = read(name);
        text.starts_with(opening) && has_own_ending(name, &text)
    };
    let mut names: Vec<String> =
        OLD_OPENINGS.into_iter().filter(is_as_written).map(|(name, _)| name.into()).collect();
    // The page holds each plot.
    let plots = fs::read_dir(folder.join("plots")).into_iter().flatten().flatten();
    for stem in plots.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".svg")?.to_owned())) {
        let svg = read(&format!("plots/{stem}.svg"));
        let is_named = page.contains(&format!("data-name=\"{stem}\"")) || !page.contains("data-name=");
        if is_named && svg.starts_with("<svg") && page.contains(svg.trim_end()) {
            names.extend(plot_folder::files(&stem));
        }
    }
    names.retain(|name| modified(name).is_some_and(|time| time <= written + TOGETHER));
    Some(names)
}
