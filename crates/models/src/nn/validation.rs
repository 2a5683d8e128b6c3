//! Range checks for the settings of a config.

use crate::Error;

/// The widest layer that a config may ask for.
const MAX_WIDTH: usize = 8192;

/// Refuses the first of the `sizes` or dropout `rates` that is out of range.
pub(crate) fn check_ranges(
    sizes: &[(&'static str, usize)],
    rates: &[(&'static str, f32)],
) -> Result<(), Error> {
    let invalid = |key, rule: String| Err(Error::Config { key, rule });
    if let Some((key, _)) = sizes.iter().find(|(_, n)| !(1..=MAX_WIDTH).contains(n)) {
        return invalid(key, format!("from 1 to {MAX_WIDTH}"));
    }
    if let Some((key, _)) = rates.iter().find(|(_, rate)| !(0.0..1.0).contains(rate)) {
        return invalid(key, "at least 0 and below 1".into());
    }
    Ok(())
}
