//! The folder of plots: each chart as SVG, as PDF, and as CSV.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::exports::csv_text;
use crate::report::error::ReportError;
use crate::report::plots::chart::Plot;

const PLOTS: &str = "plots";
const EXTENSIONS: [&str; 3] = ["svg", "pdf", "csv"];
const LONGEST_NAME: usize = 180;

pub struct Figure {
    /// Its files' name, without an extension.
    pub stem: String,
    pub title: String,
    pub svg: String,
    pub pdf: Vec<u8>,
    pub csv: String,
}

impl Figure {
    /// For the page, which saves it.
    pub fn pdf_in_hex(&self) -> String {
        self.pdf.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

pub struct DrawnPlot {
    pub title: String,
    pub caption: String,
    pub figures: Vec<Figure>,
}

pub struct PlotFolder {
    path: PathBuf,
    taken: HashSet<String>,
}

impl PlotFolder {
    /// Removes the plots that an earlier report's Markdown shows. Other files are the user's own.
    pub fn create(report_folder: &Path, markdown: &Path) -> Result<Self, ReportError> {
        let path = report_folder.join(PLOTS);
        fs::create_dir_all(&path).map_err(ReportError::at(&path))?;
        let earlier = fs::read_to_string(markdown).unwrap_or_default();
        let stems = earlier.lines().filter_map(|line| line.strip_suffix(".svg)")?.rsplit_once("](plots/"));
        for (_, stem) in stems.filter(|(_, stem)| stem.chars().all(is_safe)) {
            for old in EXTENSIONS.map(|extension| path.join(format!("{stem}.{extension}"))) {
                match fs::remove_file(&old) {
                    Err(error) if error.kind() != ErrorKind::NotFound => {
                        return Err(ReportError::at(&old)(error));
                    }
                    _ => {}
                }
            }
        }
        Ok(Self { path, taken: HashSet::new() })
    }

    pub fn write(&mut self, plots: Vec<Plot>) -> Result<Vec<DrawnPlot>, ReportError> {
        let mut drawn = Vec::new();
        for Plot { title, caption, charts } in plots {
            let mut figures = Vec::new();
            for chart in charts {
                let (stem, image) = (self.new_stem(&chart.name), chart.draw());
                let (svg, pdf, csv) = (image.svg(&chart.title), image.pdf(), csv_text(chart.rows()));
                for (extension, bytes) in EXTENSIONS.iter().zip([svg.as_bytes(), &pdf, csv.as_bytes()]) {
                    let file = self.path.join(format!("{stem}.{extension}"));
                    fs::write(&file, bytes).map_err(ReportError::at(&file))?;
                }
                figures.push(Figure { stem, title: chart.title, svg, pdf, csv });
            }
            drawn.push(DrawnPlot { title, caption, figures });
        }
        Ok(drawn)
    }

    /// A name that any file system, shell and LaTeX takes, and that no other chart has.
    fn new_stem(&mut self, name: &str) -> String {
        let name = name.to_ascii_lowercase().replace('.', "_");
        let mut plain = name
            .split(|sign| !is_safe(sign))
            .flat_map(|it| it.split('-'))
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-");
        plain.truncate(LONGEST_NAME);
        let mut stem = plain.clone();
        for copy in 2.. {
            if self.taken.insert(stem.clone()) {
                break;
            }
            stem = format!("{plain}-{copy}");
        }
        stem
    }
}

fn is_safe(sign: char) -> bool {
    sign.is_ascii_alphanumeric() || sign == '-' || sign == '_'
}
