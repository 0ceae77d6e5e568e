//! The little-endian values that records are made of.

use asheron_physics::Frame;
use asheron_scenario::{Pose, Sphere, to_physics};

use crate::error::Result;

/// A record, and how far it has been read.
pub struct Bytes<'a> {
    all: &'a [u8],
    at: usize,
}

impl<'a> Bytes<'a> {
    pub fn new(all: &'a [u8]) -> Self {
        Bytes { all, at: 0 }
    }

    /// The next `length` bytes.
    pub fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let taken = self.all[self.at..].get(..length);
        let taken =
            taken.ok_or_else(|| format!("its fields run past its {} bytes", self.all.len()))?;
        self.at += length;
        Ok(taken)
    }

    /// Steps over a list whose entries have one size.
    pub fn skip_each(&mut self, count: u32, size: usize) -> Result<()> {
        self.take((count as usize).saturating_mul(size)).map(drop)
    }

    /// Goes on to a multiple of four bytes.
    pub fn align(&mut self) {
        self.at = self.at.next_multiple_of(4).min(self.all.len());
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        Ok(self.take(N)?.try_into().expect("it has that length"))
    }

    pub fn u8(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn f32(&mut self) -> Result<f32> {
        self.array().map(f32::from_le_bytes)
    }

    pub fn words<const N: usize>(&mut self) -> Result<[u32; N]> {
        let (words, _) = self.take(4 * N)?.as_chunks();
        Ok(std::array::from_fn(|index| {
            u32::from_le_bytes(words[index])
        }))
    }

    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        Ok(self.words()?.map(f32::from_bits))
    }

    /// A count of one, two or four bytes, as the top bits of the first say.
    pub fn packed_count(&mut self) -> Result<u32> {
        let first = u32::from(self.u8()?);
        if first & 0x80 == 0 {
            return Ok(first);
        }
        let high = (first & 0x3F) << 8 | u32::from(self.u8()?);
        if first & 0x40 == 0 {
            return Ok(high);
        }
        Ok(high << 16 | u32::from(self.u16()?))
    }

    /// Steps over a string, its length and its padding.
    pub fn skip_text(&mut self) -> Result<()> {
        let length = match self.u16()? {
            u16::MAX => self.u32()?,
            short => short.into(),
        };
        self.skip_each(length, 1)?;
        self.align();
        Ok(())
    }

    /// Steps over a list that follows its own 32-bit count, and whose entries have one size.
    pub fn skip_counted(&mut self, size: usize) -> Result<()> {
        let count = self.u32()?;
        self.skip_each(count, size)
    }

    /// A pose, as `physics` takes it.
    pub fn frame(&mut self) -> Result<Frame> {
        self.pose().map(to_physics::frame)
    }

    pub fn pose(&mut self) -> Result<Pose> {
        Ok(Pose {
            origin: self.floats()?,
            quat: self.floats()?,
        })
    }

    pub fn sphere(&mut self) -> Result<Sphere> {
        Ok(Sphere {
            center: self.floats()?,
            radius: self.f32()?,
        })
    }

    pub fn list<T>(
        &mut self,
        count: impl Into<u32>,
        mut entry: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (count, left) = (count.into(), self.all.len() - self.at);
        if count as usize > left {
            return Err(format!(
                "it has a count of {count}, with only {left} bytes left"
            ));
        }
        (0..count).map(|_| entry(self)).collect()
    }

    /// A list that follows its own 32-bit count.
    pub fn counted<T>(&mut self, entry: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.u32()?;
        self.list(count, entry)
    }
}
