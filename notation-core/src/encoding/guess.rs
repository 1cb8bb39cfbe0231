//! Asks chardetng for the encoding of text that is not UTF-8.

use std::collections::HashMap;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use foldhash::fast::RandomState;

use super::Encoding;

/// chardetng tries every encoding on every byte, so it gets only about twenty words.
const SAMPLE_LEN: usize = 128;

const MOST_ANSWERS: usize = 4096;

/// Remembers its answers, since a file has the same few names in game after game.
#[derive(Default)]
pub(crate) struct Guesser {
    sample: Vec<u8>,
    answers: HashMap<Vec<u8>, Encoding, RandomState>,
}

impl Guesser {
    /// One encoding for all of these texts. It depends on them alone, and not on earlier calls.
    pub fn guess<'a>(&mut self, texts: impl Iterator<Item = &'a [u8]>) -> Encoding {
        self.sample.clear();
        // Words in ASCII are the same in every encoding.
        for word in texts.flat_map(|text| text.split(u8::is_ascii_whitespace)).filter(|word| !word.is_ascii()) {
            self.sample.extend(word.iter().chain(b" ").take(SAMPLE_LEN - self.sample.len()));
            if self.sample.len() == SAMPLE_LEN {
                break;
            }
        }
        if let Some(&known) = self.answers.get(&self.sample) {
            return known;
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.sample, false);
        let answer = Encoding(detector.guess(None, Utf8Detection::Deny));
        if self.answers.len() == MOST_ANSWERS {
            self.answers.clear();
        }
        self.answers.insert(self.sample.clone(), answer);
        answer
    }
}
