//! The folder of plots: each chart as SVG, as PDF, and as CSV.

use std::collections::HashSet;

use super::exports::csv_text;
use crate::report::plots::chart::{Picture, Plot};
use crate::runtime::output::OutputFolder;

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

pub struct PlotFolder<'a> {
    folder: &'a mut OutputFolder,
    taken: HashSet<String>,
}

impl<'a> PlotFolder<'a> {
    pub fn new(folder: &'a mut OutputFolder) -> Self {
        Self { folder, taken: HashSet::new() }
    }

    pub fn add(&mut self, Picture { name, title, image, rows }: Picture) -> Figure {
        let (stem, svg, pdf, csv) = (self.new_stem(&name), image.svg(&title), image.pdf(), csv_text(rows));
        for (file, bytes) in files(&stem).into_iter().zip([svg.as_bytes(), &pdf, csv.as_bytes()]) {
            self.folder.add(file, bytes);
        }
        Figure { stem, title, svg, pdf, csv }
    }

    pub fn add_all(&mut self, plots: Vec<Plot>) -> Vec<DrawnPlot> {
        let drawn = |Plot { title, caption, charts }| DrawnPlot {
            title,
            caption,
            figures: charts.into_iter().map(|chart| self.add(chart.into())).collect(),
        };
        plots.into_iter().map(drawn).collect()
    }

    /// A name that any file system, shell and LaTeX takes, and that neither another chart nor a file of the user's has.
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
            if self.taken.insert(stem.clone()) && files(&stem).iter().all(|it| self.folder.check(it).is_ok())
            {
                break;
            }
            stem = format!("{plain}-{copy}");
        }
        stem
    }
}

fn files(stem: &str) -> [String; 3] {
    ["svg", "pdf", "csv"].map(|extension| format!("plots/{stem}.{extension}"))
}

fn is_safe(sign: char) -> bool {
    sign.is_ascii_alphanumeric() || sign == '-' || sign == '_'
}
