//! Finished plots, as the page shows them and the folder stores them.

use super::drawing::VectorImage;

/// A drawn chart, and the numbers behind it.
pub struct Picture {
    /// Its files are named after this.
    pub name: String,
    pub title: String,
    pub svg: String,
    pub pdf: Vec<u8>,
    pub csv: String,
}

impl Picture {
    pub fn new(name: String, title: String, image: &VectorImage, csv: String) -> Self {
        Self { name, svg: image.svg(&title), pdf: image.pdf(), title, csv }
    }

    /// For the page, which saves it.
    pub fn pdf_in_hex(&self) -> String {
        self.pdf.iter().map(|byte| format!("{byte:02x}")).collect()
    }
}

/// Pictures that share a caption.
pub struct Plot {
    pub title: String,
    pub caption: String,
    pub pictures: Vec<Picture>,
}

impl Plot {
    /// Gives nothing if there are no charts.
    pub fn new(
        title: &str,
        caption: String,
        charts: impl IntoIterator<Item = impl Into<Picture>>,
    ) -> Option<Self> {
        let pictures: Vec<Picture> = charts.into_iter().map(Into::into).collect();
        (!pictures.is_empty()).then(|| Self { title: title.into(), caption, pictures })
    }
}
