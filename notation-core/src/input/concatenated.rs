//! The members of a gzip or bzip2 file, one after another. Tapes and block devices pad them with zeros.

use std::io::{self, BufRead, BufReader, Read};

/// A decoder that stops at the end of one member.
pub(super) trait MemberDecoder: Read {
    type Input: BufRead;

    fn start(input: Self::Input) -> Self;
    fn input(&mut self) -> &mut Self::Input;
    fn into_input(self) -> Self::Input;
}

macro_rules! member_decoder {
    ($feature:literal, $decoder:ty) => {
        #[cfg(feature = $feature)]
        impl<R: BufRead> MemberDecoder for $decoder {
            type Input = R;

            fn start(input: R) -> Self {
                Self::new(input)
            }

            fn input(&mut self) -> &mut R {
                self.get_mut()
            }

            fn into_input(self) -> R {
                self.into_inner()
            }
        }
    };
}

member_decoder!("gzip", flate2::bufread::GzDecoder<R>);
member_decoder!("bzip2", bzip2::bufread::BzDecoder<R>);

/// Holds the decoder of the current member, or `None` after the last.
pub(super) struct Concatenated<D>(Option<D>);

impl<R: Read, D: MemberDecoder<Input = BufReader<R>>> Concatenated<D> {
    pub fn new(input: R) -> Self {
        Concatenated(Some(D::start(BufReader::with_capacity(32 << 10, input))))
    }
}

impl<D: MemberDecoder> Read for Concatenated<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            let len = member.read(buffer)?;
            if len > 0 || buffer.is_empty() {
                return Ok(len);
            }
            let has_more = skip_zeros(member.input())?;
            self.0 = self.0.take().filter(|_| has_more).map(|ended| D::start(ended.into_input()));
        }
        Ok(0)
    }
}

/// Skips the padding after a member, and says whether another member follows.
fn skip_zeros(input: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let available = input.fill_buf()?;
        match available.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!available.is_empty()),
            zeros => input.consume(zeros),
        }
    }
}
