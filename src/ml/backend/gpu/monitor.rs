//! Notices when the device fails, so that no numbers from a failed device are ever believed.
//!
//! WebGPU does not throw. After a failed allocation, for example, it skips the commands that use the buffer, and a
//! readback gives zeros. The event `uncapturederror` may come late or never, so all work is done inside error scopes,
//! and each readback waits for the scopes that were open before it.

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use futures::future::{FutureExt, LocalBoxFuture, Shared};
use wgpu::{ErrorFilter, ErrorScopeGuard};

use crate::base::error::{Error, Result};
use crate::base::strings::excerpt;
use crate::error;

pub enum Failure {
    /// What the device said of an error, or of its loss.
    Reported(String),
    /// A kernel whose sample differs from the CPU's by this `sample_error`.
    WrongKernel { name: &'static str, error: f32 },
}

impl Failure {
    pub fn reported(cause: impl ToString) -> Self {
        Self::Reported(cause.to_string())
    }

    pub fn to_error(&self) -> Error {
        match self {
            Self::Reported(cause) => error!(Backend, "error-gpu-failed", cause = excerpt(cause.trim())),
            Self::WrongKernel { name, error } => {
                error!(Backend, "error-gpu-wrong", kernel = *name, difference = format!("{error:.1e}"))
            }
        }
    }
}

pub struct Monitor {
    device: wgpu::Device,
    first_failure: Arc<OnceLock<Failure>>,
    /// Innermost first, which is the order in which they must be popped or dropped.
    scopes: RefCell<Vec<ErrorScopeGuard>>,
    /// The checks whose outcome is not known yet. They belong to no job, so cancelling one loses none of them.
    pending_checks: RefCell<Vec<Shared<LocalBoxFuture<'static, ()>>>>,
}

impl Monitor {
    pub fn new(device: wgpu::Device) -> Self {
        let first_failure = Arc::new(OnceLock::new());
        let on_loss = first_failure.clone();
        device.set_device_lost_callback(move |reason, cause| {
            on_loss.get_or_init(|| Failure::Reported(format!("{reason:?}: {cause}")));
        });
        Self { scopes: RefCell::new(open_scopes(&device)), device, first_failure, pending_checks: RefCell::default() }
    }

    /// Returns an error if the device is known to have failed.
    pub fn known_failure(&self) -> Result<()> {
        self.first_failure.get().map_or(Ok(()), |failure| Err(failure.to_error()))
    }

    /// Makes every later readback wait for `check`, and fail if that gives a failure.
    pub fn require(&self, check: impl Future<Output = Option<Failure>> + 'static) {
        let first_failure = self.first_failure.clone();
        let recorded = check.map(move |failure| {
            if let Some(failure) = failure {
                first_failure.get_or_init(|| failure);
            }
        });
        self.pending_checks.borrow_mut().push(recorded.boxed_local().shared());
    }

    /// Finds out whether everything that has been submitted so far went well.
    pub fn check_submitted(&self) -> impl Future<Output = Result<()>> {
        let errors: Vec<_> = self.scopes.take().into_iter().map(ErrorScopeGuard::pop).collect();
        self.scopes.replace(open_scopes(&self.device));
        let errors = futures::future::join_all(errors);
        self.require(errors.map(|errors| errors.into_iter().flatten().next().map(Failure::reported)));

        self.pending_checks.borrow_mut().retain(|check| check.peek().is_none());
        let checks = self.pending_checks.borrow().clone();
        async move {
            // The scopes go first, since an error that they catch also spoils any kernel's sample.
            for check in checks.into_iter().rev() {
                check.await;
            }
            self.known_failure()
        }
    }
}

/// Running out of memory is innermost, and so is reported in place of the validation errors that follow from it.
fn open_scopes(device: &wgpu::Device) -> Vec<ErrorScopeGuard> {
    let filters = [ErrorFilter::Validation, ErrorFilter::Internal, ErrorFilter::OutOfMemory];
    let mut scopes = Vec::from(filters.map(|filter| device.push_error_scope(filter)));
    scopes.reverse();
    scopes
}
