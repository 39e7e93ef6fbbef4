//! What `printf` makes of a number or a string.

use crate::ir::Value;

/// A field is no wider than this, and has no more digits after its point.
const WIDEST: usize = 1000;

/// One conversion, such as `%-5.2f`.
#[derive(Debug)]
pub struct Conversion<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    is_long: bool,
    /// The letter that ends it.
    pub letter: char,
}

impl<'a> Conversion<'a> {
    /// The conversion that follows a `%`, and the rest of the format.
    pub fn read(format: &'a str) -> Option<(Self, &'a str)> {
        let split = |text: &'a str, among: &str| {
            text.split_at(text.len() - text.trim_start_matches(|c| among.contains(c)).len())
        };
        let number = |digits: &str| {
            if digits.is_empty() {
                Some(0)
            } else {
                digits.parse().ok().filter(|&size| size <= WIDEST)
            }
        };
        let (flags, rest) = split(format, "-+ 0");
        let (width, rest) = split(rest, "0123456789");
        let (precision, rest) = match rest.strip_prefix('.').map(|rest| split(rest, "0123456789")) {
            Some((digits, rest)) => (Some(number(digits)?), rest),
            None => (None, rest),
        };
        let (length, rest) = split(rest, "lLzj");
        let letter = rest.chars().next()?;
        let conversion =
            Self { flags, width: number(width)?, precision, is_long: !length.is_empty(), letter };
        Some((conversion, &rest[letter.len_utf8()..]))
    }

    /// A string in this field.
    pub fn text(&self, text: &str) -> String {
        self.padded(
            "",
            &text.chars().take(self.precision.unwrap_or(usize::MAX)).collect::<String>(),
            false,
        )
    }

    /// A number in this field, if the letter suits it.
    pub fn number(&self, value: Value) -> Option<String> {
        let (is_negative, digits) = match self.letter.to_ascii_lowercase() {
            'd' | 'i' => value
                .integer()
                .map(|value| (value < 0, self.filled(&value.unsigned_abs().to_string())))?,
            letter @ ('u' | 'x' | 'o') => {
                let bits = value.integer()?.cast_unsigned()
                    & if self.is_long { u64::MAX } else { u32::MAX.into() };
                (
                    false,
                    self.filled(&match letter {
                        'u' => bits.to_string(),
                        'x' => format!("{bits:x}"),
                        _ => format!("{bits:o}"),
                    }),
                )
            }
            letter @ ('f' | 'e' | 'g') => value
                .float()
                .map(|value| (value.is_sign_negative(), self.float(value.abs(), letter)))?,
            _ => return None,
        };
        let sign = if is_negative {
            "-"
        } else {
            ["+", " "].into_iter().find(|sign| self.flags.contains(sign)).unwrap_or("")
        };
        let digits = if self.letter.is_uppercase() { digits.to_uppercase() } else { digits };
        Some(self.padded(sign, &digits, self.flags.contains('0')))
    }

    fn filled(&self, digits: &str) -> String {
        "0".repeat(self.precision.unwrap_or(0).saturating_sub(digits.len())) + digits
    }

    fn float(&self, value: f64, letter: char) -> String {
        let precision = self.precision.unwrap_or(6);
        let scientific = |places: usize| {
            let text = format!("{value:.places$e}");
            let (digits, power) = text.split_once('e').expect("it is finite");
            (digits.to_string(), power.parse::<i32>().expect("an exponent is a number"))
        };
        let trimmed = |digits: &str| {
            if digits.contains('.') {
                digits.trim_end_matches('0').trim_end_matches('.').into()
            } else {
                digits.to_string()
            }
        };
        match letter {
            _ if !value.is_finite() => value.to_string().to_lowercase(),
            'f' => format!("{value:.precision$}"),
            'e' => {
                let (digits, power) = scientific(precision);
                format!("{digits}e{power:+03}")
            }
            _ => match (precision.max(1) as i32, scientific(precision.saturating_sub(1))) {
                (figures, (_, power)) if (-4..figures).contains(&power) => {
                    trimmed(&format!("{value:.*}", (figures - 1 - power) as usize))
                }
                (_, (digits, power)) => format!("{}e{power:+03}", trimmed(&digits)),
            },
        }
    }

    fn padded(&self, sign: &str, text: &str, with_zeros: bool) -> String {
        let width = self.width.saturating_sub(sign.len());
        match (self.flags.contains('-'), with_zeros) {
            (true, _) => format!("{sign}{text:<width$}"),
            (false, true) => format!("{sign}{text:0>width$}"),
            (false, false) => format!("{:>1$}", format!("{sign}{text}"), self.width),
        }
    }
}
