//! Computes a patch embedding in two ways.

use super::{PatchEmbedding, PatchEmbeddingResult};
use crate::base::error::Result;
use crate::base::random::Random;
use crate::base::tensor::Tensor;
use crate::experiments::Agreement;
use crate::experiments::context::ExperimentContext;
use crate::ml::attention::projection::project;
use crate::ml::backend::image::{ConvGeometry, PatchGeometry};

impl PatchEmbedding {
    /// The sides share no kernel. One is `conv2d`, and the other is `unfold` and `linear`.
    pub async fn compute(&self, context: &ExperimentContext<'_>) -> Result<PatchEmbeddingResult> {
        let backend = context.backend;
        let side = self.picture.columns();
        let kernel_size = self.patch_size;
        let area = kernel_size * kernel_size;
        let image = Tensor::new([3, side * side], self.picture.map(|level| 2.0 * level - 1.0).into_data());
        // Each filter's weights go by channel, then row, then column, as PyTorch keeps them.
        let kernel = Random::seeded(2).normal_matrix(Self::D_MODEL, 3 * area, (area as f64).sqrt().recip());

        let window = ConvGeometry { height: side, width: side, kernel_size, stride: kernel_size, dilation: 1 };
        let feature_maps = backend.conv2d(&backend.upload_tensor(&image), &backend.upload_tensor(&kernel), window);
        let by_convolution = backend.download_tensor(&feature_maps).await?;

        let patches = PatchGeometry { height: side, width: side, kernel_size, stride: kernel_size, padding: 0 };
        let patch_count = (side / kernel_size).pow(2);
        let flattened = backend.unfold(&backend.upload_tensor(&image.transposed()), patches, 0..patch_count);
        // A flattened patch goes by pixel and then by channel, so the same weights must be put in that order.
        let projection = Tensor::from_fn(Self::D_MODEL, 3 * area, |filter, input| {
            let pixel = input / 3;
            let channel = input % 3;
            let index = if self.has_wrong_order { input } else { channel * area + pixel };
            kernel.slice(filter)[index]
        });
        let by_product = backend.download_tensor(&project(backend, &flattened, &projection)).await?.transposed();

        let agreement = Agreement::between(by_product.data(), by_convolution.data());
        Ok(PatchEmbeddingResult { by_product, by_convolution, agreement })
    }
}
