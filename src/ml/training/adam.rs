//! The Adam optimiser (Kingma and Ba, 2015).

const EPSILON: f64 = 1e-8;

/// Running means of one parameter's gradient, and of that gradient squared.
#[derive(Clone, Copy)]
struct Moments {
    first: f64,
    second: f64,
}

/// The optimiser's settings and state, for one flat list of parameters.
#[derive(Clone)]
pub struct Adam {
    learning_rate: f64,
    betas: [f64; 2],
    moments: Vec<Moments>,
    steps: usize,
}

impl Adam {
    pub fn new(learning_rate: f64, betas: [f64; 2]) -> Self {
        Self { learning_rate, betas, moments: Vec::new(), steps: 0 }
    }

    /// The number of steps taken so far.
    pub fn steps(&self) -> usize {
        self.steps
    }

    pub fn step(&mut self, parameters: &mut [f64], gradient: &[f64]) {
        self.steps += 1;
        self.moments.resize(parameters.len(), Moments { first: 0.0, second: 0.0 });
        let [beta1, beta2] = self.betas;
        let bias_correction1 = 1.0 - beta1.powi(self.steps as i32);
        let bias_correction2 = 1.0 - beta2.powi(self.steps as i32);
        for ((parameter, gradient), moments) in parameters.iter_mut().zip(gradient).zip(&mut self.moments) {
            moments.first += (1.0 - beta1) * (gradient - moments.first);
            moments.second += (1.0 - beta2) * (gradient * gradient - moments.second);
            let mean = moments.first / bias_correction1;
            let root_mean_square = (moments.second / bias_correction2).sqrt();
            *parameter -= self.learning_rate * mean / (root_mean_square + EPSILON);
        }
    }
}
