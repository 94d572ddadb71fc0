//! The one check of a stored format's version.

/// Refuses what a later release wrote. The reason reads on from the name of the file or line.
pub fn check_schema(found: u64, newest: u64) -> Result<(), String> {
    if found > newest {
        return Err(format!(
            "it has schema {found}, and this redcar reads up to schema {newest}; use a newer redcar"
        ));
    }
    Ok(())
}
