//! The worker's one GPU device, opened when first wanted and again after it fails.

use std::rc::Rc;

use futures::lock::Mutex;

use super::navigator;
use super::pause::{now, pauses_taken};
use crate::base::error::Result;
use crate::data::backend::BackendChoice;
use crate::ensure;
use crate::ml::backend::Backend;
use crate::ml::backend::choice::is_gpu_faster;
use crate::ml::backend::cpu::Cpu;
use crate::ml::backend::gpu::{Adapter, Gpu};

/// Gives each job its backend. All jobs share one GPU device.
#[derive(Default)]
pub struct Backends {
    gpu: Mutex<Option<Rc<Gpu>>>,
    /// What "auto" has chosen. `None` until it is first asked for.
    auto_uses_gpu: Mutex<Option<bool>>,
}

impl Backends {
    pub async fn get(&self, choice: BackendChoice) -> Result<Rc<dyn Backend>> {
        match choice {
            BackendChoice::WebGpu => self.gpu().await,
            BackendChoice::Auto if self.auto_uses_gpu().await? => self.gpu().await,
            BackendChoice::Auto | BackendChoice::Cpu => Ok(Rc::new(Cpu)),
        }
    }

    /// Frees the GPU buffers of models and runs that have been dropped.
    pub fn release_memory(&self) {
        if let Some(Some(gpu)) = self.gpu.try_lock().as_deref() {
            gpu.flush();
        }
    }

    /// An adapter that is emulated in software is far slower than the CPU backend, so it is not even timed.
    async fn auto_uses_gpu(&self) -> Result<bool> {
        let mut chosen = self.auto_uses_gpu.lock().await;
        if let Some(uses_gpu) = *chosen {
            return Ok(uses_gpu);
        }
        if !find_adapter().await.is_ok_and(|adapter| !adapter.is_software()) {
            return Ok(*chosen.insert(false));
        }
        let pauses_before = pauses_taken();
        let uses_gpu = is_gpu_faster(&*self.gpu().await?, &now).await?;
        // If another job computed meanwhile, its time was counted as the GPU's, so the next job times that again.
        if uses_gpu || pauses_taken() == pauses_before {
            *chosen = Some(uses_gpu);
        }
        Ok(uses_gpu)
    }

    async fn gpu(&self) -> Result<Rc<dyn Backend>> {
        let mut device = self.gpu.lock().await;
        if let Some(gpu) = device.as_ref()
            && gpu.is_sound().await
        {
            return Ok(gpu.clone());
        }
        let gpu = Gpu::new(find_adapter().await?).await?;
        Ok(device.insert(Rc::new(gpu)).clone())
    }
}

async fn find_adapter() -> Result<Adapter> {
    // Plain HTTP, and some browsers, have no `navigator.gpu` at all.
    ensure!(navigator("gpu").is_object(), Backend, "error-no-adapter");
    Adapter::find().await
}
