//! Writes samples to a WAV file as they come.

use std::{fs::File, io::BufWriter};

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::app::feel::{SAMPLE_RATE, soundtrack::Sample};

pub(crate) struct Wav(WavWriter<BufWriter<File>>);

impl Wav {
    pub fn new(file: File) -> hound::Result<Self> {
        let spec = WavSpec {
            channels: 2,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        WavWriter::new(BufWriter::new(file), spec).map(Self)
    }

    pub fn add(&mut self, samples: &[Sample]) -> hound::Result<()> {
        samples.as_flattened().iter().try_for_each(|&sample| self.0.write_sample(sample))
    }

    pub fn finish(self) -> hound::Result<()> {
        self.0.finalize()
    }
}
