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
    /// How many bits of a whole number it looks at, if it says.
    bits: Option<u32>,
    /// The letter that ends it.
    pub letter: char,
}

impl<'a> Conversion<'a> {
    /// The conversion that follows a `%`, and the rest of the format. Each `*` takes the `next` value.
    pub fn read(format: &'a str, mut next: impl FnMut() -> Option<i64>) -> Option<(Self, &'a str)> {
        let split = |text: &'a str, among: &str| {
            text.split_at(text.len() - text.trim_start_matches(|c| among.contains(c)).len())
        };
        let mut number = |text: &'a str| {
            let (digits, rest) = split(text, "0123456789*");
            let size = match digits {
                "" => 0,
                "*" => next()?.try_into().ok()?,
                _ => digits.parse().ok()?,
            };
            (size <= WIDEST).then_some((size, rest))
        };
        let (flags, rest) = split(format, "-+ 0");
        let (width, rest) = number(rest)?;
        let (precision, rest) = match rest.strip_prefix('.') {
            Some(digits) => number(digits).map(|(size, rest)| (Some(size), rest))?,
            None => (None, rest),
        };
        let (length, rest) = split(rest, "hlLzj");
        let bits = match length {
            "" => None,
            "hh" => Some(8),
            "h" => Some(16),
            _ => Some(64),
        };
        let letter = rest.chars().next()?;
        Some((Self { flags, width, precision, bits, letter }, &rest[letter.len_utf8()..]))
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
            'd' | 'i' => {
                let spare = 64 - self.bits.unwrap_or(64);
                let value = value.integer()? << spare >> spare;
                (value < 0, self.filled(&value.unsigned_abs().to_string()))
            }
            letter @ ('u' | 'x' | 'o') => {
                let bits =
                    value.integer()?.cast_unsigned() & u64::MAX >> (64 - self.bits.unwrap_or(32));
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
