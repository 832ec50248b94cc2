//! Small square pictures, and the sample photos. `www/samples/CREDITS.md` has their authors.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::base::tensor::Tensor;
use crate::t;

/// The width and height, in pixels, of every picture that a reader can pick.
pub const PICTURE_SIDE: usize = 48;

/// A square of RGB pixels, row by row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(pub Vec<[u8; 3]>);

impl Picture {
    /// Shrinks the middle square of an RGBA image of this width. Each pixel is the mean of those that it covers.
    pub fn from_centre_crop(colours: &[[u8; 4]], width: usize) -> Self {
        let height = colours.len() / width;
        let side = width.min(height);
        let covered = |at: usize, length: usize| {
            let margin = (length - side) / 2;
            margin + at * side / PICTURE_SIDE..margin + ((at + 1) * side).div_ceil(PICTURE_SIDE)
        };
        let mean = |at: usize| {
            let rows = covered(at / PICTURE_SIDE, height);
            let columns = covered(at % PICTURE_SIDE, width);
            let pixels = || rows.clone().flat_map(|row| &colours[row * width..][columns.clone()]);
            let count = rows.len() * columns.len();
            [0, 1, 2].map(|channel| {
                ((pixels().map(|pixel| usize::from(pixel[channel])).sum::<usize>() + count / 2) / count) as u8
            })
        };
        Self((0..PICTURE_SIDE * PICTURE_SIDE).map(mean).collect())
    }

    pub fn side(&self) -> usize {
        self.0.len().isqrt()
    }

    /// The middle square with this side.
    pub fn cropped(&self, side: usize) -> Self {
        let margin = (self.side() - side) / 2;
        let rows = self.0.chunks(self.side()).skip(margin).take(side);
        Self(rows.flat_map(|row| &row[margin..][..side]).copied().collect())
    }

    /// The picture at half its side, in which each pixel is the mean of four.
    pub fn halved(&self) -> Self {
        let side = self.side();
        let half = self.side() / 2;
        let mean = |at: usize, channel: usize| {
            let corner = 2 * (at / half * side + at % half);
            let levels = [0, 1, side, side + 1].map(|offset| u16::from(self.0[corner + offset][channel]));
            (levels.iter().sum::<u16>() / 4) as u8
        };
        Self((0..half * half).map(|at| [0, 1, 2].map(|channel| mean(at, channel))).collect())
    }

    /// The picture as `[3, side, side]`, with levels from 0 to 1.
    pub fn tensor(&self) -> Tensor {
        let levels = (0..3).flat_map(|channel| self.0.iter().map(move |pixel| f32::from(pixel[channel]) / 255.0));
        Tensor::new([3, self.side(), self.side()], levels.collect())
    }
}

/// Writes the picture's bytes in Base64, for a link.
impl fmt::Display for Picture {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&URL_SAFE_NO_PAD.encode(self.0.as_flattened()))
    }
}

impl FromStr for Picture {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let bytes = URL_SAFE_NO_PAD
            .decode(text)
            .ok()
            .filter(|bytes| bytes.len() == 3 * PICTURE_SIDE * PICTURE_SIDE)
            .ok_or(())?;
        let (pixels, _) = bytes.as_chunks();
        Ok(Self(pixels.to_vec()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SamplePhoto {
    Cat,
    Coffee,
    Astronaut,
    Rocket,
}

impl SamplePhoto {
    pub const ALL: [Self; 4] = [Self::Cat, Self::Coffee, Self::Astronaut, Self::Rocket];

    /// A caption that says what the photo shows, and who took it.
    pub fn credit(self) -> String {
        match self {
            Self::Cat => t!("photo-cat"),
            Self::Coffee => t!("photo-coffee"),
            Self::Astronaut => t!("photo-astronaut"),
            Self::Rocket => t!("photo-rocket"),
        }
    }

    pub fn picture(self) -> Picture {
        let file: &[u8] = match self {
            Self::Cat => include_bytes!("../../www/samples/cat.ppm"),
            Self::Coffee => include_bytes!("../../www/samples/coffee.ppm"),
            Self::Astronaut => include_bytes!("../../www/samples/astronaut.ppm"),
            Self::Rocket => include_bytes!("../../www/samples/rocket.ppm"),
        };
        // A binary PPM file ends with its pixels.
        let (pixels, _) = file[file.len() - 3 * PICTURE_SIDE * PICTURE_SIDE..].as_chunks();
        Picture(pixels.to_vec())
    }
}
