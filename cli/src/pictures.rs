//! The files that `dxilc run --pictures` writes.

use std::str::FromStr;

use compiler::UsageError;
use compiler::json::Image;

use crate::system_names;
use crate::transaction::Transaction;

/// A width and a height, as in `640x360`.
pub struct Size(pub [u32; 2]);

impl FromStr for Size {
    type Err = ();

    fn from_str(text: &str) -> Result<Size, ()> {
        let (width, height) = text.split_once(['x', 'X', ',']).ok_or(())?;
        let side = |text: &str| text.parse().ok().filter(|&side| side > 0).ok_or(());
        Ok(Size([side(width)?, side(height)?]))
    }
}

/// Each picture becomes a PNG file to look at, and a DDS file with its exact values.
pub fn write(pictures: &[Image], folder: &str) -> Result<(), UsageError> {
    if pictures.is_empty() {
        return Err(UsageError::new(
            "there is no picture to write; that takes an RWTexture, or a pixel shader and '--size'",
        ));
    }
    let made = system_names::to_path(folder).and_then(std::fs::create_dir_all);
    made.map_err(|error| UsageError::new(format!("cannot make the folder '{folder}': {error}")))?;
    let path = |picture: &Image, ending: &str| {
        let words: Vec<&str> =
            picture.name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        format!("{folder}/{}.{ending}", if words.is_empty() { "picture".into() } else { words.join("-") })
    };
    let paths: Vec<[String; 2]> = pictures.iter().map(|picture| [path(picture, "png"), path(picture, "dds")]).collect();
    let mut transaction = Transaction::default();
    for (picture, [png, dds]) in pictures.iter().zip(&paths) {
        transaction.add("--pictures", png, Some(picture.png_file()));
        transaction.add("--pictures", dds, Some(picture.dds_file()));
    }
    transaction.commit()
}
