//! The measures that the layout and the page's style sheet share.

use serde::Serialize;
use tsify::Tsify;

/// The sizes that the page must draw with, in pixels.
#[derive(Clone, Copy, Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Metrics {
    /// The font of statements.
    pub code_font: f64,
    /// The font of set members.
    pub chip_font: f64,
    /// The font of edge labels and notes.
    pub small_font: f64,
    /// The height of a statement or a note.
    pub line: f64,
    /// The height of a row of set members.
    pub chip_row: f64,
    /// What a member takes besides its text: its padding, its border and the gap after it.
    pub chip_extra: f64,
    /// Left and right of everything in a block.
    pub side: f64,
    /// Above and below each of a block's three parts.
    pub pad: f64,
    /// The column for a block's name and a set's name.
    pub heading: f64,
}

/// The width of a character, as a share of its font's size.
const ADVANCE: f64 = 0.6;

impl Metrics {
    /// The measures for names of blocks and of sets that are up to so many characters long.
    pub fn new(block_name: usize, set_name: usize) -> Self {
        Self {
            code_font: 13.0,
            chip_font: 12.0,
            small_font: 11.0,
            line: 20.0,
            chip_row: 21.0,
            chip_extra: 13.0,
            side: 11.0,
            pad: 3.0,
            heading: (8 * block_name.max(2) + 17 + 7 * set_name) as f64,
        }
    }

    /// The width of so many characters of a statement.
    pub fn code(&self, characters: usize) -> f64 {
        characters as f64 * ADVANCE * self.code_font
    }

    /// The room for a set member of so many characters.
    pub fn chip(&self, characters: usize) -> f64 {
        characters as f64 * ADVANCE * self.chip_font + self.chip_extra
    }

    /// The room for a row of members in a block that is `width` wide.
    pub fn chip_room(&self, width: f64) -> f64 {
        width - self.heading - 2.0 * self.side
    }

    /// The height of a block's top or bottom part.
    pub fn band(&self, rows: usize) -> f64 {
        if rows == 0 { 0.0 } else { rows as f64 * self.chip_row + 2.0 * self.pad }
    }

    /// The width of a label or a note of so many characters.
    pub fn small_text(&self, characters: usize) -> f64 {
        characters as f64 * ADVANCE * self.small_font
    }
}
