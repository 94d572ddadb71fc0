//! Reads a manifest back.

use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, ErrorKind};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::runtime::error::RunError;
use crate::runtime::schema::check_schema;

/// `None` if there is no such file. One whose `schema` is past `newest` is refused as that, whether or not it parses.
pub fn load<T: DeserializeOwned>(path: &Path, newest: u64) -> Result<Option<T>, RunError> {
    let file = match File::open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        opened => opened.map_err(RunError::at(path.display()))?,
    };
    let damaged = |error| cannot_resume(path, format!("it is damaged: {error}; --force starts again"));
    let value: Value = serde_json::from_reader(BufReader::new(file)).map_err(damaged)?;
    check_schema(value["schema"].as_u64().unwrap_or(0), newest).map_err(|why| cannot_resume(path, why))?;
    serde_json::from_value(value).map(Some).map_err(damaged)
}

pub fn cannot_resume(path: &Path, cause: impl Display) -> RunError {
    RunError::Refused(format!("cannot resume {}: {cause}", path.display()))
}
