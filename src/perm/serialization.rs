//! A permutation as the list of its images, for the messages between the ranks of a cluster. This is not
//! part of the public interface.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Permutation, Point};

#[doc(hidden)]
impl Serialize for Permutation {
    /// The fixed points that pad it are kept, since products are quickest between equal widths.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.width() as Point).map(|point| self.image(point)))
    }
}

#[doc(hidden)]
impl<'de> Deserialize<'de> for Permutation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_images(Vec::deserialize(deserializer)?)
            .ok_or_else(|| Error::custom("not a permutation"))
    }
}
