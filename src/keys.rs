//! Reading the keys of an entity.

use core::str::FromStr;

/// Case is ignored, and of a repeated key the last counts.
pub(crate) fn value<'a>(
    mut pairs: impl DoubleEndedIterator<Item = (&'a [u8], &'a [u8])>,
    key: &str,
) -> Option<&'a [u8]> {
    pairs.rfind(|pair| pair.0.eq_ignore_ascii_case(key.as_bytes())).map(|pair| pair.1)
}

/// Exactly `N` finite numbers, with white space between them.
pub(crate) fn numbers<T: FromStr + Into<f64> + Copy + Default, const N: usize>(
    value: &[u8],
) -> Option<[T; N]> {
    let mut words = str::from_utf8(value).ok()?.split_ascii_whitespace();
    let mut numbers = [T::default(); N];
    for number in &mut numbers {
        *number = words.next()?.parse().ok().filter(|&parsed: &T| parsed.into().is_finite())?;
    }
    words.next().is_none().then_some(numbers)
}

/// Whether a value is a number other than 0.
#[cfg(feature = "compile")]
pub(crate) fn is_on(value: &[u8]) -> bool {
    numbers(value).is_some_and(|[flag]: [f64; 1]| flag != 0.0)
}
