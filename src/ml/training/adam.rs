//! Adam (Kingma and Ba, 2015).

const EPSILON: f64 = 1e-8;

pub struct Adam {
    rate: f64,
    betas: [f64; 2],
    /// For each parameter, running means of its gradient and of that squared.
    moments: Vec<[f64; 2]>,
    steps: usize,
}

impl Adam {
    pub fn new(rate: f64, betas: [f64; 2]) -> Self {
        Self { rate, betas, moments: Vec::new(), steps: 0 }
    }

    pub fn steps(&self) -> usize {
        self.steps
    }

    pub fn step(&mut self, parameters: &mut [f64], gradient: &[f64]) {
        self.steps += 1;
        self.moments.resize(parameters.len(), [0.0; 2]);
        let corrections = self.betas.map(|beta| 1.0 - beta.powi(self.steps as i32));
        for ((parameter, gradient), [mean, square]) in parameters.iter_mut().zip(gradient).zip(&mut self.moments) {
            *mean += (1.0 - self.betas[0]) * (gradient - *mean);
            *square += (1.0 - self.betas[1]) * (gradient * gradient - *square);
            *parameter -= self.rate * (*mean / corrections[0]) / ((*square / corrections[1]).sqrt() + EPSILON);
        }
    }
}
