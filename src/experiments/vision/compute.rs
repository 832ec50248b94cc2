use super::{PatchEmbedding, PatchEmbeddingResult};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::experiments::Agreement;
use crate::experiments::context::{Compute, ExperimentContext};
use crate::ml::attention::non_local::project;
use crate::ml::backend::image::{Patches, Window};

impl Compute for PatchEmbedding {
    async fn perform(
        &self,
        &ExperimentContext { backend, .. }: &ExperimentContext<'_>,
    ) -> Result<PatchEmbeddingResult> {
        let side = self.picture.columns();
        let size = self.patch;
        let area = self.patch * self.patch;
        // By channel, row and column, as PyTorch keeps a kernel.
        let kernel = Random::seeded(2).matrix(Self::WIDTH, 3 * area, (area as f64).sqrt().recip());
        let image = Tensor::new([3, side * side], self.picture.map(|level| 2.0 * level - 1.0).into_data());
        let window = Window { height: side, width: side, size, stride: size, dilation: 1 };
        let by_convolution = backend
            .download_tensor(&backend.convolve(&backend.upload_tensor(&image), &backend.upload_tensor(&kernel), window))
            .await?;

        // A flattened patch goes pixel by pixel, so the same weights must be put in that order.
        let patches = Patches { height: side, width: side, size, stride: size, padding: 0 };
        let flattened = backend.unfold(&backend.upload_tensor(&image.transposed()), patches, 0..(side / size).pow(2));
        let weights = Tensor::from_fn(Self::WIDTH, 3 * area, |to, at| {
            kernel.slice(to)[if self.is_misread { at } else { at % 3 * area + at / 3 }]
        });
        let by_product = backend.download_tensor(&project(backend, &flattened, &weights)).await?.transposed();
        Ok(PatchEmbeddingResult {
            agreement: Agreement::between(by_product.data(), by_convolution.data()),
            by_product,
            by_convolution,
        })
    }
}
