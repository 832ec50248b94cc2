//! DETR's prediction heads: from each object query's last hidden state to a class and a box.

use crate::base::error::Result;
use crate::base::tensor::{Tensor, first_non_finite};
use crate::data::architecture::Module;
use crate::data::prediction::{DetectedObjects, Detection};
use crate::data::sampling::softmax;
use crate::ensure;
use crate::ml::backend::{Activation, Backend, Matrix};
use crate::ml::checkpoint::Scope;
use crate::ml::checkpoint::config::ModelConfig;
use crate::ml::layers::{Linear, Norm};

pub struct DetectionHead {
    final_norm: Norm,
    /// Its last class is "no object", which has no label.
    classifier: Linear,
    labels: Vec<String>,
    /// An MLP that gives a box's centre, width and height, each before a sigmoid.
    box_layers: [Linear; 3],
}

impl DetectionHead {
    pub fn new(config: &ModelConfig, top: &Scope, final_norm: Norm, d_model: usize) -> Result<Self> {
        let classifier = top.at("class_labels_classifier");
        let classes = classifier.shape("weight").and_then(<[usize]>::first).map_or(2, |&count| count.max(2));
        let box_layer =
            |index: usize, outputs| Linear::new(&top.at("bbox_predictor.layers").at(index), d_model, outputs);
        Ok(Self {
            final_norm,
            classifier: Linear::new(&classifier, d_model, classes)?,
            labels: config.class_labels(classes - 1)?,
            box_layers: [box_layer(0, d_model)?, box_layer(1, d_model)?, box_layer(2, 4)?],
        })
    }

    pub fn modules(&self) -> Vec<Module> {
        let linears = self.box_layers.iter().chain([&self.classifier]).map(Linear::module);
        [self.final_norm.module()].into_iter().chain(linears).collect()
    }

    /// `x` is `[object queries, d_model]`. Boxes come in the pixels of an image of this width and height.
    pub async fn detect(&self, backend: &dyn Backend, x: &Matrix, image_size: [usize; 2]) -> Result<DetectedObjects> {
        let x = self.final_norm.forward(backend, x);
        let [first, second, last] = &self.box_layers;
        let hidden = first.forward_with_activation(backend, &x, Activation::Relu);
        let hidden = second.forward_with_activation(backend, &hidden, Activation::Relu);
        let logits = self.classifier.forward(backend, &x); // [object queries, classes]
        let boxes = last.forward(backend, &hidden); // [object queries, 4]
        let (logits, boxes) = futures::try_join!(backend.download(&logits), backend.download(&boxes))?;
        ensure!(first_non_finite(&logits).or(first_non_finite(&boxes)).is_none(), Input, "error-overflow");

        let classes = self.labels.len() + 1;
        let probabilities = Tensor::new([x.rows, classes], logits.chunks_exact(classes).flat_map(softmax).collect());
        let mut detections = Vec::new();
        for (query, (logits, box_logits)) in logits.chunks_exact(classes).zip(boxes.as_chunks().0).enumerate() {
            let id = (0..self.labels.len()).max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap_or(0);
            detections.push(Detection {
                query,
                id: id as u32,
                label: self.labels[id].clone(),
                score: probabilities.slice(query)[id],
                bounding_box: box_in_pixels(box_logits, image_size),
            });
        }
        Ok(DetectedObjects { detections, probabilities })
    }
}

/// Left, top, right and bottom.
fn box_in_pixels(box_logits: &[f32; 4], image_size: [usize; 2]) -> [f32; 4] {
    let [centre_x, centre_y, width, height] = box_logits.map(|logit| 1.0 / (1.0 + (-logit).exp()));
    let [image_width, image_height] = image_size.map(|side| side as f32);
    [
        (centre_x - width / 2.0) * image_width,
        (centre_y - height / 2.0) * image_height,
        (centre_x + width / 2.0) * image_width,
        (centre_y + height / 2.0) * image_height,
    ]
}
